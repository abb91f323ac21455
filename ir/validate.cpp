#include "ir/validate.h"

#include <fmt/format.h>

#include "ir/check_types.h"
#include "ir/evaluate.h"

namespace mezzo::ir {
namespace {

struct Invalid {
  Id inst;
  std::string message;
};

class FunctionChecker {
 public:
  FunctionChecker(const Shader& shader, const Function& function)
      : shader_(shader), function_(function), region_of_(function.size()) {}

  void run() {
    for (id_ = 0; id_ < function_.size(); ++id_) {
      const Inst& inst = function_[id_];
      check_operands(inst);
      const std::string fault = check_types(shader_, function_, inst);
      require(fault.empty(), fault);
      require(function_.ops.contains(inst.op), "the opcode is missing from the function's set");
      check_structure(inst);
      region_of_[id_] = region_;
    }
    for (id_ = 0; id_ < function_.size(); ++id_) check_carried_values(function_[id_]);
  }

 private:
  struct Open {
    Id marker;
    Id loop;
    uint32_t outer_region;
  };

  void require(bool holds, std::string_view message) const {
    if (!holds) throw Invalid{id_, fmt::format("{}: {}", name_of(function_[id_].op), message)};
  }

  void check_operands(const Inst& inst) const {
    for (Ref operand : function_.operands(inst)) {
      if (operand.is_constant()) require(operand.id() < shader_.constants.size(), "no such constant");
      if (!operand.is_value()) continue;
      require(operand.id() < id_ && !function_[operand.id()].type.is_none(), "an operand has no value");
      require(is_open_[region_of_[operand.id()]], "an operand is used outside its region");
      for (unsigned lane = 0; lane < operand.lanes(); ++lane)
        require(operand.source_lane(lane) < function_[operand.id()].type.lanes(),
                "a swizzle is out of range");
    }
  }

  void open_region() {
    region_ = uint32_t(is_open_.size());
    is_open_.push_back(true);
  }

  void close_region(Op opener) {
    require(!open_.empty() && function_[open_.back().marker].op == opener, "it closes no such construct");
    is_open_[region_] = false;
    region_ = open_.back().outer_region;
  }

  void check_structure(const Inst& inst) {
    const Op previous = id_ ? function_[id_ - 1].op : Op::param;
    const bool closes = inst.op == Op::else_ || inst.op == Op::end_if || inst.op == Op::end_loop;
    require(closes == has(previous, property::jump),
            closes ? "the region before it must end in a jump" : "it follows a jump");
    const Open inner = open_.empty() ? Open{unset, unset, 0} : open_.back();
    switch (inst.op) {
      case Op::if_:
      case Op::loop:
        open_.push_back({id_, inst.op == Op::loop ? id_ : inner.loop, region_});
        return open_region();
      case Op::else_:
        close_region(Op::if_);
        require(function_[inner.marker].aux == id_, "its `if` does not name it");
        return open_region();
      case Op::end_if:
      case Op::end_loop:
        close_region(inst.op == Op::end_if ? Op::if_ : Op::loop);
        require(inst.aux == inner.marker && function_[inner.marker].aux <= id_ &&
                    function_.end_of(inner.marker) == id_,
                "the markers do not name each other");
        require(inst.op == Op::end_loop || previous == Op::yield ||
                    function_[function_.else_of(inner.marker) - 1].op == Op::yield,
                "neither arm yields");
        return open_.pop_back();
      case Op::yield:
      case Op::repeat:
        return require(inner.marker != unset && inst.aux == inner.marker &&
                           (inst.op == Op::repeat) == (inner.loop == inner.marker),
                       "it does not end a region of its kind");
      case Op::break_:
        return require(inner.loop != unset && inst.aux == inner.loop, "it is outside its loop");
      case Op::return_:
        return require(open_.empty() && inst.operand_count <= 1,
                       "it must end the function, with one value at most");
      case Op::phi: {
        const Op marker = inst.aux < id_ ? function_[inst.aux].op : Op::phi;
        return require(inst.aux + 1 + inst.imm == id_ && (inst.imm == 0 || previous == Op::phi) &&
                           (marker == Op::loop || marker == Op::end_if || marker == Op::end_loop),
                       "it must follow a loop marker or the end of a construct");
      }
      case Op::param:
        return require(previous == Op::param && inst.imm == id_ && &function_ != &shader_.entry(),
                       "parameters come first, in order, and the entry point has none");
      case Op::call: return check_call(inst);
      default: return;
    }
  }

  void check_call(const Inst& call) const {
    require(call.imm > 0 && call.imm < shader_.functions.size(), "no such function");
    const Function& callee = shader_.functions[call.imm];
    const Refs arguments = function_.operands(call);
    require(arguments.size() < callee.size() && callee[call.operand_count].op != Op::param,
            "wrong number of arguments");
    for (Id i = 0; i < arguments.size(); ++i)
      require(callee[i].op == Op::param && callee[i].type == shader_.type_of(function_, arguments[i]) &&
                  (callee[i].type != Scalar::ptr || callee[i].aux == function_[arguments[i].id()].aux),
              "an argument does not have its parameter's type");
    const Ref returned = optional_operand(callee.operands(callee.insts.back()), 0);
    require(call.type == (returned ? shader_.type_of(callee, returned) : ValueType()),
            "the callee returns another type");
  }

  void check_carried_values(const Inst& inst) const {
    if (inst.op != Op::loop && (!has(inst.op, property::jump) || inst.op == Op::return_)) return;
    const Id target = inst.op == Op::loop ? id_ : function_.target_of(id_);
    const Refs values = function_.operands(inst);
    require(function_.after_phis(target) - target - 1 == values.size(),
            "it must carry one value for each phi");
    for (Id i = 0; i < values.size(); ++i)
      require(shader_.type_of(function_, values[i]) == function_[target + 1 + i].type,
              "a value does not have its phi's type");
  }

  const Shader& shader_;
  const Function& function_;
  Id id_ = 0;
  std::vector<Open> open_;
  std::vector<uint32_t> region_of_;
  std::vector<uint8_t> is_open_{true};
  uint32_t region_ = 0;
};

void require(bool holds, const char* message, Id inst = unset) {
  if (!holds) throw Invalid{inst, message};
}

void check_declarations(const Shader& shader) {
  const Types& types = shader.types;
  for (TypeId id = 0; id < types.size(); ++id) {
    const Type& type = types[id];
    if (type.kind == TypeKind::vector) require(type.value.width() != 0, "a variable cannot hold that type");
    if (type.kind >= TypeKind::matrix && type.kind <= TypeKind::reference && type.kind != TypeKind::struct_)
      require(type.element < types.size(), "a type has no element or block");
    if (type.kind == TypeKind::matrix)
      require(types[type.element].kind == TypeKind::vector && type.length >= 2 && type.length <= 4,
              "a matrix has 2 to 4 vectors");
    for (const Member& member : type.members) require(member.type < types.size(), "a member has no type");
  }
  for (const Variable& variable : shader.variables) {
    require(variable.type < types.size() && variable.mode != Mode::device, "a variable has no type or mode");
    if (variable.mode == Mode::table || !variable.initializer.empty())
      require(variable.initializer.size() == types.leaf_count(variable.type),
              "an initializer needs a constant for each leaf");
  }
  for (uint32_t spec : shader.modes.workgroup_size_spec)
    require(spec == unset || spec < shader.spec_constants.size(),
            "the workgroup size names no specialization constant");
  for (Id id = 0; id < shader.spec_code.size(); ++id)
    require(can_evaluate(shader.spec_code[id].op) || shader.spec_code[id].op == Op::spec_constant,
            "specialization can only compute values", id);
}

// Takes away functions that nothing calls; those that remain are recursive.
void check_no_recursion(const Shader& shader) {
  std::vector<uint32_t> callers(shader.functions.size()), free;
  const auto for_each_callee = [&](uint32_t caller, auto visit) {
    for (const Inst& inst : shader.functions[caller].insts)
      if (inst.op == Op::call) visit(inst.imm);
  };
  for (uint32_t i = 0; i < callers.size(); ++i)
    for_each_callee(i, [&](uint32_t callee) { ++callers[callee]; });
  for (uint32_t i = 0; i < callers.size(); ++i)
    if (callers[i] == 0) free.push_back(i);
  for (size_t next = 0; next < free.size(); ++next)
    for_each_callee(free[next], [&](uint32_t callee) {
      if (--callers[callee] == 0) free.push_back(callee);
    });
  require(free.size() == callers.size(), "functions are recursive");
}

}  // namespace

std::optional<Violation> validate(const Shader& shader) {
  uint32_t index = unset;
  try {
    require(!shader.functions.empty(), "there is no entry point");
    require(!shader.is_optimized || shader.functions.size() == 1, "an optimized shader has one function");
    check_declarations(shader);
    FunctionChecker(shader, shader.spec_code).run();
    for (index = 0; index < shader.functions.size(); ++index) {
      const Function& function = shader.functions[index];
      require(function.size() > 0 && function.insts.back().op == Op::return_,
              "a function must end in `return`", function.size());
    }
    for (index = 0; index < shader.functions.size(); ++index)
      FunctionChecker(shader, shader.functions[index]).run();
    index = unset;
    check_no_recursion(shader);
  } catch (Invalid& invalid) {
    return Violation{index, invalid.inst, std::move(invalid.message)};
  }
  return std::nullopt;
}

}  // namespace mezzo::ir
