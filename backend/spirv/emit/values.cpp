#include "backend/spirv/emit/values.h"

#include <algorithm>
#include <bit>

#include "backend/spirv/emit/usage.h"

namespace mezzo::spirv {

using ir::Op;
using ir::Ref;
using ir::Scalar;

Values::Values(Declarations& declarations, Code& code, const ir::Function& function)
    : declarations_(declarations), code_(code), function_(function), places_(function.size()) {}

void Values::define_column(ir::Id id, Id matrix, unsigned columns, unsigned column) {
  places_[id] = {.id = matrix,
                 .layout = Layout::natural(function_[id].type.lanes()),
                 .is_relaxed = declarations_.is_relaxed(matrix),
                 .columns = uint8_t(columns),
                 .depth = 1,
                 .path = {uint16_t(column)}};
}

Ref Values::source_of(Ref lane) const {
  while (function_.is(lane, Op::vec)) lane = function_.operands(lane.id())[lane.source_lane(0)];
  return lane;
}

bool Values::is_defined(Ref operand) const {
  for (unsigned lane = 0; lane < operand.lanes(); ++lane)
    if (const Ref source = source_of(operand[lane]); source.is_value() && !places_[source.id()].id)
      return false;
  return true;
}

bool Values::is_signed(Ref operand) const {
  for (unsigned lane = 0; lane < operand.lanes(); ++lane)
    if (const Ref source = source_of(operand[lane]); source.is_value()) return places_[source.id()].is_signed;
  return true;
}

Values::Lanes Values::spread(Ref operand, Layout layout, Lane (&lanes)[4]) const {
  for (unsigned index = 0; index < operand.lanes(); ++index) {
    const Ref source = source_of(operand[index]);
    Lane& lane = lanes[layout.lanes.source_lane(index)];
    if (source.is_value()) {
      lane.place = &places_[source.id()];
      lane.index = lane.place->layout.lanes.source_lane(source.source_lane(0));
    } else if (!declarations_.shader.constants.is_undefined(source)) {
      lane.constant = source;
    }
  }
  return {lanes, layout.width};
}

const Place* Values::only_place(Lanes lanes) {
  const Place* only = nullptr;
  for (const Lane& lane : lanes) {
    if (lane.constant || (only && lane.place && !lane.place->same_vector(*only))) return nullptr;
    if (lane.place) only = lane.place;
  }
  return only;
}

Id Values::get(Ref operand, bool is_signed, Layout layout) {
  const ir::ValueType type = type_of(operand);
  if (function_.is_whole(operand)) {
    const Place& place = places_[operand.id()];
    if (place.layout == layout)
      return with_sign(whole(place, type.scalar()), place, type.with_lanes(layout.width), is_signed);
  }
  Lane lanes[4];
  return join(spread(operand, layout, lanes), type.scalar(), is_signed);
}

Id Values::merge(const Place& old, Ref update, unsigned mask) {
  Lane lanes[4];
  const Lanes merged = spread(update, old.layout, lanes);
  for (unsigned lane = 0; lane < merged.size(); ++lane)
    if (!(mask >> lane & 1)) lanes[lane] = {&old, lane};
  return join(merged, type_of(update).scalar(), old.is_signed);
}

bool Values::is_ready(Ref operand, Layout layout) {
  if (operand.is_constant()) return true;
  Lane storage[4];
  const Lanes lanes = spread(operand, layout, storage);
  const Place* place = only_place(lanes);
  return place && pick(*place, lanes, type_of(operand).scalar(), false);
}

Layout Values::layout_of(Ref operand) const {
  const Layout natural = Layout::natural(operand.lanes());
  if (!operand.is_value() || function_.is(operand, Op::vec)) return natural;
  const Layout& held = places_[operand.id()].layout;
  const Layout found{held.lanes.swizzled_like(operand), held.width};
  unsigned seen = 0;
  for (unsigned lane = 0; lane < operand.lanes(); ++lane) seen |= 1u << found.lanes.source_lane(lane);
  return unsigned(std::popcount(seen)) == operand.lanes() ? found : natural;
}

Id Values::with_sign(Id id, const Place& place, ir::ValueType type, bool is_signed) {
  return type.is_int() && place.is_signed != is_signed ? code_.change_sign(id, type, is_signed) : id;
}

// Moving lanes about does not change how precise they are.
Id Values::inherit_precision(Id result, WordSpan sources) {
  if (std::ranges::all_of(sources, [&](Id source) { return declarations_.is_relaxed(source); }))
    declarations_.relax(result);
  return result;
}

Id Values::whole(const Place& place, Scalar scalar) {
  if (place.pointer_type)
    return code_.reuse(spv::OpConvertPtrToU, declarations_.value_type(scalar), {place.id});
  if (place.depth == 0) return place.id;
  WordBuffer operands{place.id};
  for (unsigned step = 0; step < place.depth; ++step) operands.push_back(place.path[step]);
  const Id id =
      code_.reuse(spv::OpCompositeExtract,
                  declarations_.value_type({scalar, place.layout.width}, place.is_signed), operands);
  if (place.is_relaxed) declarations_.relax(id);
  return id;
}

/// Lanes of one vector, with its sign. Without `may_write` it gives 0 unless they are at hand.
Id Values::pick(const Place& place, Lanes lanes, Scalar scalar, bool may_write) {
  const unsigned count = unsigned(lanes.size()), width = place.layout.width;
  const auto index_of = [&](unsigned lane) {
    return lanes[lane].place ? lanes[lane].index : std::min(lane, width - 1);
  };
  bool is_whole = count == width;
  for (unsigned lane = 0; lane < count; ++lane) is_whole &= index_of(lane) == lane;

  spv::Op opcode = spv::OpCompositeExtract;
  WordBuffer operands;
  if (is_whole && (may_write || place.depth == 0)) return may_write ? whole(place, scalar) : place.id;
  if (is_whole || count == 1) {
    operands.push_back(place.id);
    for (unsigned step = 0; step < place.depth; ++step) operands.push_back(place.path[step]);
    if (!is_whole) operands.push_back(index_of(0));
  } else {
    const Lane in_order[4] = {};
    const Id source = pick(place, {in_order, width}, scalar, may_write);
    opcode = width == 1 ? spv::OpCompositeConstruct : spv::OpVectorShuffle;
    if (width > 1) operands.append(WordList{source, source});
    for (unsigned lane = 0; lane < count; ++lane) operands.push_back(width > 1 ? index_of(lane) : source);
  }

  const Id type = declarations_.value_type({scalar, count}, place.is_signed);
  if (opcode == spv::OpCompositeConstruct && declarations_.is_constant(operands[0]))
    return construct(type, operands, true);
  if (!may_write) return code_.find(opcode, type, operands);
  if (width > 1 || count > 1) declarations_.require_arithmetic(scalar);
  const Id id = code_.reuse(opcode, type, operands);
  if (place.is_relaxed || declarations_.is_relaxed(place.id)) declarations_.relax(id);
  return id;
}

Id Values::constant(Lanes lanes, Scalar scalar, bool is_signed) {
  ir::Value value{{scalar, unsigned(lanes.size())}, true};
  // Lanes that do not matter repeat one that does, so that a splat stays a splat.
  for (size_t index = 0; index < lanes.size(); ++index) {
    if (!lanes[index].constant) continue;
    const uint64_t bits = declarations_.shader.constants.bits(lanes[index].constant);
    if (value.undefined) value = ir::Value::splat(value.type, bits);
    value.bits[index] = bits;
  }
  return declarations_.constant(value, is_signed);
}

/// One OpVectorShuffle, if the lanes come from two vectors, of which one may be a constant; otherwise 0.
Id Values::shuffle(Lanes lanes, Scalar scalar, bool is_signed) {
  const Place* sources[2] = {};
  bool has_constant = false;
  for (const Lane& lane : lanes) {
    has_constant |= bool(lane.constant);
    if (!lane.place) continue;
    const Place*& source = sources[sources[0] && !lane.place->same_vector(*sources[0])];
    if (lane.place->layout.width == 1 || (source && !lane.place->same_vector(*source))) return 0;
    source = lane.place;
  }
  if (sources[1] && has_constant) return 0;

  WordBuffer operands;
  for (const Place* source : sources)
    operands.push_back(
        source ? with_sign(whole(*source, scalar), *source, {scalar, source->layout.width}, is_signed)
               : constant(lanes, scalar, is_signed));
  const unsigned first_width = sources[0]->layout.width;
  for (unsigned index = 0; index < lanes.size(); ++index) {
    const Lane& lane = lanes[index];
    operands.push_back(lane.constant ? first_width + index
                       : !lane.place ? 0
                                     : lane.index + (lane.place->same_vector(*sources[0]) ? 0 : first_width));
  }
  const Id type = declarations_.value_type({scalar, unsigned(lanes.size())}, is_signed);
  return inherit_precision(code_.reuse(spv::OpVectorShuffle, type, operands), WordSpan(operands).first(2));
}

/// One OpCompositeInsert, if all lanes but one are where a vector of this size has them; otherwise 0.
Id Values::insert(Lanes lanes, Scalar scalar, bool is_signed) {
  for (unsigned odd = 0; odd < lanes.size(); ++odd) {
    Lane others[4];
    std::ranges::copy(lanes, others);
    others[odd] = {};
    const Lanes rest(others, lanes.size());
    const Place* place = only_place(rest);
    const auto is_in_position = [&](const Lane& lane) {
      return !lane.place || lane.index == unsigned(&lane - others);
    };
    if (!place || place->layout.width != lanes.size() || !std::ranges::all_of(rest, is_in_position)) continue;
    const Id operands[] = {join(lanes.subspan(odd, 1), scalar, is_signed), join(rest, scalar, is_signed),
                           odd};
    const Id type = declarations_.value_type({scalar, unsigned(lanes.size())}, is_signed);
    return inherit_precision(code_.reuse(spv::OpCompositeInsert, type, operands), WordSpan(operands, 2));
  }
  return 0;
}

/// How many leading lanes make the next part of an OpCompositeConstruct: the most that are at hand, or else
/// the most that one instruction gives.
size_t Values::part_length(Lanes lanes, Scalar scalar, bool& is_free) {
  const Place* first = lanes[0].place;
  is_free = true;
  if (!first || first->layout.width == 1 || declarations_.is_constant(first->id)) return 1;
  size_t run = 1;
  while (run < lanes.size() && lanes[run].place && lanes[run].place->same_vector(*first)) ++run;
  if (pick(*first, lanes.first(run), scalar, false)) return run;
  const auto is_extracted = [&](const Lane& lane) { return pick(*first, {&lane, 1}, scalar, false) != 0; };
  if (std::ranges::all_of(lanes.first(run), is_extracted)) return 1;

  is_free = false;
  const Place* second = run < lanes.size() ? lanes[run].place : nullptr;
  if (!second || second->layout.width == 1 || (first->depth && second->depth)) return run;
  while (run < lanes.size() && lanes[run].place &&
         (lanes[run].place->same_vector(*first) || lanes[run].place->same_vector(*second)))
    ++run;
  return run;
}

Id Values::join(Lanes lanes, Scalar scalar, bool is_signed) {
  const ir::ValueType type(scalar, unsigned(lanes.size()));
  if (std::ranges::none_of(lanes, &Lane::place)) return constant(lanes, scalar, is_signed);
  if (const Place* place = only_place(lanes))
    return with_sign(pick(*place, lanes, scalar, true), *place, type, is_signed);

  declarations_.require_arithmetic(scalar);
  SmallVector<Lanes, 4> parts;
  bool all_free = true;
  for (Lanes rest = lanes; !rest.empty(); rest = rest.subspan(parts.back().size())) {
    bool is_free;
    parts.push_back(rest.first(part_length(rest, scalar, is_free)));
    all_free &= is_free;
  }
  if (!all_free) {
    if (const Id shuffled = shuffle(lanes, scalar, is_signed)) return shuffled;
    if (const Id inserted = insert(lanes, scalar, is_signed)) return inserted;
  }
  WordBuffer ids;
  for (const Lanes part : parts) ids.push_back(join(part, scalar, is_signed));
  return construct(declarations_.value_type(type, is_signed), ids, ids.size() == lanes.size());
}

Id Values::construct(Id type, WordSpan parts, bool may_be_constant) {
  if (may_be_constant && std::ranges::all_of(parts, [&](Id part) { return declarations_.is_constant(part); }))
    return declarations_.composite_constant(type, parts);
  const Id id = code_.reuse(spv::OpCompositeConstruct, type, parts);
  return inherit_precision(id, parts);
}

const Place* Values::as_column(Ref operand) const {
  return function_.is_whole(operand) && places_[operand.id()].columns ? &places_[operand.id()] : nullptr;
}

Id Values::existing_matrix(ir::Refs columns) const {
  const Place* first = as_column(columns[0]);
  if (!first || first->columns != columns.size()) return 0;
  for (size_t index = 0; index < columns.size(); ++index) {
    const Place* column = as_column(columns[index]);
    if (!column || column->id != first->id || column->path[0] != index) return 0;
  }
  return first->id;
}

ir::RefList Values::transposed(ir::Refs columns) const {
  ir::RefList rows;
  if (!std::ranges::all_of(columns, [&](Ref column) { return function_.is(column, Op::vec); })) return {};
  for (unsigned row = 0; row < columns[0].lanes(); ++row) {
    Ref joined = source_of(columns[0][row]);
    for (const Ref column : columns.subspan(1)) {
      const Ref lane = source_of(column[row]);
      if (!lane.is_value() || !lane.same_source(joined)) return {};
      joined = joined.followed_by(lane);
    }
    rows.push_back(joined);
  }
  return rows;
}

Id Values::matrix(ir::Refs columns) {
  if (const Id existing = existing_matrix(columns)) return existing;
  const Id type = declarations_.matrix_type(type_of(columns[0]), unsigned(columns.size()));
  if (const ir::RefList rows = transposed(columns); !rows.empty()) {
    const Id source = matrix(rows);
    return inherit_precision(code_.reuse(spv::OpTranspose, type, {source}), {&source, 1});
  }
  WordBuffer parts;
  for (const Ref column : columns) parts.push_back(get(column));
  return construct(type, parts, true);
}

Id Values::array(Id type, ir::Refs elements, bool is_signed) {
  const auto is_in_place = [&](const Ref& element) {
    if (!function_.is_whole(element)) return false;
    const Place& place = places_[element.id()];
    return place.whole_type == type && place.id == places_[elements[0].id()].id &&
           place.path[0] == &element - elements.data();
  };
  if (std::ranges::all_of(elements, is_in_place)) return places_[elements[0].id()].id;
  WordBuffer parts;
  for (const Ref element : elements) parts.push_back(get(element, is_signed));
  return construct(type, parts, true);
}

Id Values::pointer(Ref address, Id type) {
  if (address.is_value()) {
    const Place& place = places_[address.id()];
    if (place.pointer_type)
      return place.pointer_type == type ? place.id : code_.reuse(spv::OpBitcast, type, {place.id});
  }
  if (!is_joined_address(function_, address)) return code_.reuse(spv::OpConvertUToPtr, type, {get(address)});
  return code_.reuse(spv::OpBitcast, type, {get(function_.operands(address.id())[0])});
}

}  // namespace mezzo::spirv
