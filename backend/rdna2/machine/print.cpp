#include "backend/rdna2/machine/print.h"

#include <fmt/format.h>

namespace mezzo::rdna2::machine {
namespace {

constexpr char pseudo_names[][17] = {"",
                                     "arguments",
                                     "copy",
                                     "discard",
                                     "demote",
                                     "live_lanes",
                                     "begin_whole_wave",
                                     "end_whole_wave",
                                     "if",
                                     "else",
                                     "end_if",
                                     "loop",
                                     "end_loop",
                                     "yield",
                                     "break",
                                     "repeat"};
constexpr char kind_names[][8] = {"off", "undef", "",    "",    "exec", "s",
                                  "v",   "w",     "scc", "m0_", "lane", "scratch"};

class Printer {
 public:
  Printer(const Program& program, const Allocation* allocation, std::string& out)
      : program_(program), allocation_(allocation), out_(out) {}

  void print(const Inst& inst) {
    if (inst.closes() || inst.pseudo == Pseudo::begin_else) --depth_;
    out_.append(2 * depth_, ' ');
    if (inst.opens() || inst.pseudo == Pseudo::begin_else) ++depth_;
    print_list(program_.results(inst));
    if (inst.result_count != 0) out_ += " = ";
    out_ += inst.is_hardware() ? info(inst.opcode).name() : pseudo_names[size_t(inst.pseudo)];
    if (inst.source_count != 0) out_ += ' ';
    print_list(program_.sources(inst));
    if (inst.is_hardware()) print_fields(inst);
    if (inst.opens()) print_construct(program_.construct(inst));
    if (inst.loc.known()) out_ += fmt::format("  ; line {}", inst.loc.line);
    out_ += '\n';
  }

 private:
  void print_list(std::span<const Value> values) {
    for (const Value& value : values) {
      if (&value != values.data()) out_ += ", ";
      print_value(value);
    }
  }

  /// A part is written as its range of halves, and a high half's place ends in `h`.
  void print_value(Value value) {
    if (value.negate) out_ += '-';
    if (value.absolute) out_ += '|';
    if (value.is_constant())
      out_ += fmt::format("{:#x}", value.bits());
    else if (!value.is_temp())
      out_ += kind_names[size_t(value.kind)];
    else
      out_ += fmt::format("%{}{}", kind_names[size_t(value.kind)], value.id);
    if (value.is_temp() && (value.halves != 2 || program_.temps[value.id].type.halves != 2))
      out_ += fmt::format("[{}:{}]", value.offset, value.offset + value.halves);
    if (allocation_ && is_allocated(value.kind)) {
      const Place place = allocation_->place(value);
      out_ += fmt::format("@{}{}", place.index(), place.is_high() ? "h" : "");
    }
    if (value.absolute) out_ += '|';
    if (value.swap) out_ += ".swapped";
    if (value.negate_one) out_ += ".negate_one";
  }

  void print_fields(const Inst& inst) {
    const Fields& fields = inst.fields;
    if (fields.immediate != 0) out_ += fmt::format(" immediate:{}", fields.immediate);
    if (info(inst.opcode).has(property::interpolates))
      out_ += fmt::format(" attr{}.{}", unsigned(fields.attribute), "xyzw"[fields.channel]);
    if (fields.channels != 0) out_ += fmt::format(" channels:{:#x}", unsigned(fields.channels));
    if (fields.clamp) out_ += " clamp";
    if (fields.scale != OutputScale::none) out_ += " scaled";
    if (fields.shuffle != LaneShuffle::none) out_ += " dpp";
    if (inst.flags & flag::quad) out_ += " quad";
    if (inst.flags & flag::masked) out_ += " masked";
  }

  void print_construct(const Construct& construct) {
    if (construct.divergent) out_ += " divergent";
    if (construct.loses_lanes) out_ += " loses_lanes";
    if (!construct.saved.present()) return;
    out_ += construct.saves ? " saves:" : " reuses:";
    print_value(construct.saved);
  }

  const Program& program_;
  const Allocation* allocation_;
  std::string& out_;
  size_t depth_ = 0;
};

}  // namespace

void print_program(const Program& program, const Allocation* allocation, std::string& out) {
  Printer printer(program, allocation, out);
  for (const Inst& inst : program.code) printer.print(inst);
}

}  // namespace mezzo::rdna2::machine
