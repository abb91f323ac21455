// The generator, and the reference that runs its programs.
#include "test/backend/rdna2/machine/random_program.h"

#include <optional>
#include <random>
#include <utility>

namespace mezzo::test {
namespace {

class Generator {
 public:
  explicit Generator(uint32_t seed)
      : random_(seed), budget_(10 + int(seed % 7) * int(seed % 31)), discards_(seed % 3 == 0) {}

  RandomProgram run() {
    define(Sort::word);
    define(Sort::uniform);
    Region& body = program_.body;
    add(body, Step::unpack, Sort::half, {0});
    add(body, Step::less, Sort::mask, {0, 1});
    add(body, Step::less, Sort::flag, {1, 1});
    while (budget_ > 0) add_statement(body);
    for (unsigned count = 1 + below(12); count-- > 0;) add_store(body);
    return std::move(program_);
  }

 private:
  struct Loop {
    std::vector<Sort> results;
    bool may_part;
  };

  unsigned below(size_t limit) { return unsigned(random_() % limit); }
  bool one_in(unsigned count) { return below(count) == 0; }

  unsigned define(Sort sort) {
    program_.sorts.push_back(sort);
    return visible_.emplace_back(unsigned(program_.sorts.size() - 1));
  }

  /// Mostly a recent value.
  unsigned pick(Sort sort) {
    std::vector<unsigned> choices;
    for (unsigned value : visible_)
      if (program_.sorts[value] == sort) choices.push_back(value);
    return choices[choices.size() - 1 -
                   below(one_in(3) ? choices.size() : std::min<size_t>(choices.size(), 4))];
  }
  unsigned pick_word() { return pick(one_in(5) ? Sort::uniform : Sort::word); }

  unsigned add(Region& region, Step step, Sort sort, std::vector<unsigned> sources, uint32_t immediate = 0) {
    region.statements.push_back({step, {define(sort)}, std::move(sources), immediate});
    return visible_.back();
  }

  void add_store(Region& region) {
    Statement store{Step::store, {}, {}, 4 * below(RandomProgram::words_per_lane / 4)};
    if (one_in(3)) add(region, Step::pack, Sort::word, {pick(Sort::half), pick(Sort::half)});
    if (one_in(3)) add(region, Step::select, Sort::word, {pick_word(), pick_word(), pick(Sort::mask)});
    for (unsigned count = 1 + below(4); count-- > 0;) store.sources.push_back(pick_word());
    region.statements.push_back(std::move(store));
  }

  Sort any_sort(bool may_be_uniform) {
    return Sort(below(2) ? 0 : may_be_uniform ? below(4) : one_in(2) ? 1 : 3);
  }

  void add_statement(Region& region) {
    --budget_;
    const auto constant = uint32_t(one_in(2) ? below(4) : random_());
    switch (below(depth_ < 5 ? 20 : 16)) {
      case 0: add(region, Step::constant, any_sort(true), {}, constant); break;
      case 1:
      case 2: add(region, Step::mix, Sort::word, {pick_word(), pick_word(), pick_word()}); break;
      case 3:
      case 4: add(region, Step::mix, Sort::half, {pick(Sort::half), pick(Sort::half)}, below(3)); break;
      case 5: add(region, Step::mix, Sort::uniform, {pick(Sort::uniform), pick(Sort::uniform)}); break;
      case 6: add(region, Step::mix, Sort::mask, {pick(Sort::mask), pick(Sort::mask)}, below(2)); break;
      case 7: add_comparison(region, one_in(3)); break;
      case 8:
        add(region, Step::select, Sort::half, {pick(Sort::half), pick(Sort::half), pick(Sort::mask)});
        break;
      case 9:
        add(region, Step::select, Sort::uniform,
            {pick(Sort::uniform), pick(Sort::uniform), pick(Sort::flag)});
        break;
      case 10: add(region, Step::unpack, Sort::half, {pick_word()}, below(2)); break;
      case 11: add(region, Step::pack, Sort::word, {pick(Sort::half), pick(Sort::half)}); break;
      case 12:
      case 13: add_load(region); break;
      case 14: add_store(region); break;
      case 15:
        if (discards_) add_lane_effect(region);
        break;
      case 16: add_loop(region); break;
      default: add_branch(region);
    }
  }

  unsigned add_comparison(Region& region, bool is_uniform) {
    if (is_uniform)
      return add(region, Step::less, one_in(2) ? Sort::flag : Sort::mask,
                 {pick(Sort::uniform), pick(Sort::uniform)});
    const Sort sort = one_in(4) ? Sort::half : Sort::word;
    return add(region, Step::less, Sort::mask, {pick(sort), pick(sort)});
  }

  void add_load(Region& region) {
    const Sort sort = one_in(2) ? Sort::word : Sort::uniform;
    Statement load{Step::load, {}, {pick(sort)}};
    for (int count = 0; count < 4; ++count) load.results.push_back(define(sort));
    region.statements.push_back(std::move(load));
  }

  void add_lane_effect(Region& region) {
    const Step step = one_in(2) ? Step::use_quad : one_in(2) ? Step::discard : Step::demote;
    const unsigned first = add_comparison(region, false);
    const unsigned condition =
        one_in(4) ? pick(Sort::mask) : add(region, Step::mix, Sort::mask, {first, pick(Sort::mask)}, 0);
    region.statements.push_back({step, {}, {one_in(4) ? first : condition}});
  }

  std::vector<Sort> any_sorts(bool may_be_uniform) {
    std::vector<Sort> sorts(below(one_in(4) ? 9 : 4));
    for (Sort& sort : sorts) sort = any_sort(may_be_uniform);
    return sorts;
  }

  std::vector<unsigned> pick_all(std::span<const Sort> sorts) {
    std::vector<unsigned> values;
    for (Sort sort : sorts) values.push_back(sort == Sort::word ? pick_word() : pick(sort));
    return values;
  }

  void fill(Region& region, unsigned length) {
    ++depth_;
    while (length-- > 0 && budget_ > 0) add_statement(region);
    --depth_;
  }

  /// Without a condition, it picks one. With one, the first arm breaks.
  void add_branch(Region& region, std::optional<unsigned> exit_condition = {}) {
    const bool is_uniform = exit_condition ? program_.sorts[*exit_condition] == Sort::flag : one_in(3);
    const unsigned condition = exit_condition ? *exit_condition
                               : one_in(4)    ? pick(is_uniform ? Sort::flag : Sort::mask)
                                              : add_comparison(region, is_uniform);
    Statement branch{Step::branch, {}, {condition}, is_uniform};
    const bool was_parted = std::exchange(parted_, parted_ || !is_uniform);
    const bool may_break = !loops_.empty() && (loops_.back().may_part || !parted_);
    const unsigned breaking_arm = exit_condition ? 0 : may_break ? below(5) : 2;
    const std::vector<Sort> sorts = any_sorts(is_uniform || breaking_arm < 2);
    for (unsigned index : {0, 1}) {
      Region& arm = branch.regions.emplace_back();
      const size_t scope = visible_.size();
      fill(arm, one_in(2) ? 0 : below(8));
      if (index == breaking_arm) arm.exit = Region::Exit::break_loop;
      arm.values = pick_all(index == breaking_arm ? loops_.back().results : sorts);
      visible_.resize(scope);
    }
    parted_ = was_parted;
    for (Sort sort : sorts) branch.results.push_back(define(sort));
    region.statements.push_back(std::move(branch));
  }

  void add_loop(Region& region) {
    const bool may_part = !one_in(3);
    const bool repeats = !one_in(3);
    loops_.push_back({any_sorts(!may_part), may_part});
    const bool was_parted = std::exchange(parted_, false);
    const Sort counter_sort = may_part && one_in(2) ? Sort::word : Sort::uniform;
    const unsigned start = add(region, Step::constant, Sort::uniform, {}, 0);
    const unsigned limit = add(region, Step::constant, Sort::uniform, {}, 1 + below(3));
    const std::vector<Sort> sorts = repeats ? any_sorts(true) : std::vector<Sort>();
    Statement loop{Step::loop, {}, pick_all(sorts)};
    Region& body = loop.regions.emplace_back();
    const size_t scope = visible_.size();
    for (Sort sort : sorts) loop.carried.push_back(define(sort));
    if (repeats) {
      loop.sources.push_back(start);
      loop.carried.push_back(define(counter_sort));
    }
    fill(body, below(6));
    if (repeats) {
      add_branch(body, add(body, Step::less, counter_sort == Sort::word ? Sort::mask : Sort::flag,
                           {limit, loop.carried.back()}));
      fill(body, below(6));
    }
    body.exit = repeats ? Region::Exit::repeat : Region::Exit::break_loop;
    body.values = pick_all(repeats ? sorts : loops_.back().results);
    if (repeats) body.values.push_back(add(body, Step::count, counter_sort, {loop.carried.back()}));
    visible_.resize(scope);
    for (Sort sort : loops_.back().results) loop.results.push_back(define(sort));
    loops_.pop_back();
    parted_ = was_parted;
    region.statements.push_back(std::move(loop));
  }

  std::mt19937 random_;
  int budget_;
  const bool discards_;
  RandomProgram program_;
  std::vector<unsigned> visible_;
  std::vector<Loop> loops_;
  unsigned depth_ = 0;
  bool parted_ = false;
};

struct Discarded {};

class Lane {
 public:
  Lane(const RandomProgram& program, uint32_t pixel, std::span<const uint32_t> input,
       std::span<uint32_t> output)
      : program_(program), values_(program.sorts.size()), input_(input), output_(output) {
    values_[0] = pixel;
    values_[1] = input[0];
  }

  /// Returns the region whose jump ends this one.
  const Region& run(const Region& region) {
    for (const Statement& statement : region.statements) {
      if (statement.step == Step::branch) {
        const Region& last = run(statement.regions[values_[statement.sources[0]] == 0]);
        if (last.exit == Region::Exit::break_loop) return last;
        assign(statement.results, last.values);
      } else if (statement.step == Step::loop) {
        assign(statement.carried, statement.sources);
        const Region* last;
        while ((last = &run(statement.regions[0]))->exit == Region::Exit::repeat)
          assign(statement.carried, last->values);
        assign(statement.results, last->values);
      } else {
        execute(statement);
      }
    }
    return region;
  }

 private:
  std::vector<uint32_t> read(std::span<const unsigned> sources) const {
    std::vector<uint32_t> bits;
    for (unsigned source : sources) bits.push_back(values_[source]);
    return bits;
  }

  void assign(std::span<const unsigned> targets, std::span<const unsigned> sources) {
    const std::vector<uint32_t> bits = read(sources);
    for (size_t index = 0; index < bits.size(); ++index) values_[targets[index]] = bits[index];
  }

  void execute(const Statement& statement) {
    const std::vector<uint32_t> x = read(statement.sources);
    if (statement.step == Step::load) {
      for (unsigned index = 0; index < 4; ++index)
        values_[statement.results[index]] = input_[(x[0] & 0x70) / 4 + index];
    } else if (statement.step == Step::store) {
      std::copy(x.begin(), x.end(), output_.begin() + statement.immediate);
    } else if (statement.step == Step::discard || statement.step == Step::demote) {
      if (x[0]) throw Discarded();
    } else if (statement.step != Step::use_quad) {
      const Sort sort = program_.sorts[statement.results[0]];
      values_[statement.results[0]] = compute(statement, sort, x) & (sort == Sort::half   ? 0xffff
                                                                     : sort >= Sort::mask ? 1
                                                                                          : ~0u);
    }
  }

  static uint32_t compute(const Statement& statement, Sort sort, std::span<const uint32_t> x) {
    const uint32_t immediate = statement.immediate;
    switch (statement.step) {
      case Step::constant: return immediate;
      case Step::less: return x[0] < x[1];
      case Step::select: return x[2] ? x[1] : x[0];
      case Step::pack: return x[0] | x[1] << 16;
      case Step::unpack: return x[0] >> 16 * immediate;
      case Step::count: return x[0] + 1;
      default: break;
    }
    if (sort == Sort::word) return (x[0] ^ x[1]) + x[2];
    if (sort == Sort::half) return immediate == 0 ? x[0] - x[1] : immediate == 1 ? x[0] * x[1] : x[0] ^ x[1];
    if (sort == Sort::mask) return immediate == 0 ? x[0] & x[1] : x[0] | ~x[1];
    return x[0] * 16 + x[1];
  }

  const RandomProgram& program_;
  std::vector<uint32_t> values_;
  std::span<const uint32_t> input_;
  std::span<uint32_t> output_;
};

}  // namespace

RandomProgram make_random_program(uint32_t seed) { return Generator(seed).run(); }

bool run_lane(const RandomProgram& program, uint32_t pixel, std::span<const uint32_t> input,
              std::span<uint32_t> output) {
  try {
    Lane(program, pixel, input, output).run(program.body);
    return false;
  } catch (Discarded) {
    return true;
  }
}

}  // namespace mezzo::test
