// How values enter a fragment shader and leave a graphics stage (RDNA2 manual, section 10.4.2 and chapter
// 11).
#include <fmt/format.h>

#include "backend/rdna2/sim/numbers.h"
#include "backend/rdna2/sim/units.h"

namespace mezzo::rdna2::sim {
namespace {

Queue queue_of(int target) {
  if (target >= export_target::parameter) return Queue::parameter_exports;
  return target >= export_target::position ? Queue::position_exports : Queue::color_exports;
}

}  // namespace

void execute_interpolation(Wave& wave, const Instruction& instruction) {
  const Fields& fields = instruction.fields;
  if (wave.scalar(Operand::m0()) != Device::primitive_mask) fault("m0 does not hold the primitive mask");
  if (fields.attribute >= wave.device.attributes.size())
    fault(fmt::format("the metadata has no attribute {}", +fields.attribute));
  const AttributeTerms& terms = wave.device.attributes[fields.attribute][fields.channel];
  const LaneMask lanes = wave.exec();
  const unsigned result = instruction.results[0].index();
  LaneWords words;
  if (instruction.opcode == Opcode::v_interp_mov_f32) {
    words.fill(terms[fields.immediate]);
    return wave.set_vector(result, lanes, words);
  }
  const OpcodeInfo& row = info(instruction.opcode);
  const auto term = [&](int which) {
    return row.format == Format::vop3
               ? float(half_value(uint16_t(terms[which] >> fields.attribute_high * 16)))
               : single_value(terms[which]);
  };
  const bool is_second_step = row.source_count == 2, ends_in_half = is_16bit(row.results[0]);
  const VectorRegister& weights = wave.vector(instruction.sources[0].index(), lanes);
  const VectorRegister& partial = wave.vector(instruction.sources[is_second_step].index(), lanes);
  const float slope = term(is_second_step ? interpolation_term::p20 : interpolation_term::p10),
              origin = term(interpolation_term::p0);
  for (const unsigned lane : Lanes{lanes}) {
    const float value = std::fma(slope, single_value(weights.words[lane]),
                                 is_second_step ? single_value(partial.words[lane]) : origin);
    words[lane] = ends_in_half ? half_bits(value) : single_bits(value);
  }
  wave.set_vector(result, lanes, words, weights.defined(Half::both) & partial.defined(Half::both),
                  !ends_in_half   ? Half::both
                  : fields.op_sel ? Half::high
                                  : Half::low);
}

void execute_export(Wave& wave, const Instruction& instruction) {
  const Fields& fields = instruction.fields;
  const Queue queue = queue_of(fields.immediate);
  const Stage stage = wave.device.metadata.stage;
  if (stage != (queue == Queue::color_exports ? Stage::fragment : Stage::vertex))
    fault("this stage has no such export target");
  if (queue != Queue::parameter_exports) {
    if (wave.exports_done) fault("an export follows the one marked done");
    wave.exports_done = fields.done;
  }
  if (fields.valid_mask) wave.valid_pixels = wave.exec();
  Export& sent =
      wave.exports.emplace_back(Export{fields.immediate, fields.channels, fields.compressed, wave.exec()});
  wave.scoreboard.issue(queue);
  for (unsigned slot = 0; slot < 4; ++slot) {
    const Operand source = instruction.sources[slot];
    if (!source.present()) continue;
    sent.words[slot] = wave.outgoing(source.index()).words;
    wave.scoreboard.note_export(queue, source.index(), sent.lanes);
  }
}

}  // namespace mezzo::rdna2::sim
