// Builds the tree from nlohmann::json's event parser. That reports no positions, so it reads through an
// iterator that records how far it has come: a token starts at the first significant character after the one
// before.
#include "cli/run/json_tree.h"

#include <nlohmann/json.hpp>

namespace mezzo::cli {
namespace {

constexpr size_t deepest_nesting = 100;

struct TrackedIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char* at;
  const char** furthest;

  reference operator*() const { return *at; }
  TrackedIterator& operator++() {
    *furthest = ++at;
    return *this;
  }
  bool operator==(const TrackedIterator& other) const { return at == other.at; }
};

class TreeBuilder {
 public:
  explicit TreeBuilder(std::string_view text) : text_(text), read_(text.data()), counted_(text.data()) {}

  Json build() {
    const char* end = text_.data() + text_.size();
    open_.emplace_back();
    nlohmann::json::sax_parse(TrackedIterator{text_.data(), &read_}, TrackedIterator{end, &read_}, this,
                              nlohmann::json::input_format_t::json, true, true);
    return std::move(open_[0].items[0]);
  }

  bool null() { return add({Json::Kind::null}); }
  bool boolean(bool value) { return add({Json::Kind::boolean, {}, double(value), value}); }
  bool number_integer(int64_t value) {
    return add({Json::Kind::integer, {}, double(value), uint64_t(value)});
  }
  bool number_unsigned(uint64_t value) { return add({Json::Kind::integer, {}, double(value), value}); }
  bool number_float(double value, const std::string&) { return add({Json::Kind::real, {}, value}); }
  bool string(std::string& value) { return add({.kind = Json::Kind::string, .text = std::move(value)}); }
  bool binary(nlohmann::json::binary_t&) { return false; }
  bool start_object(size_t) { return open(Json::Kind::object); }
  bool start_array(size_t) { return open(Json::Kind::array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(std::string& name) {
    key_ = std::move(name);
    key_loc_ = next_token();
    return true;
  }

  bool parse_error(size_t, const std::string&, const nlohmann::json::exception& error) {
    std::string_view reason = error.what();
    const size_t dash = reason.find(" - ");
    reason.remove_prefix(dash != reason.npos ? dash + 3 : reason.find("] ") + 2);
    throw CompileError(next_token(),
                       "invalid JSON: " + std::string(reason.substr(0, reason.find("; last read"))));
  }

 private:
  SourceLoc advance_to(const char* target) {
    for (; counted_ < target; ++counted_)
      loc_ = *counted_ == '\n' ? SourceLoc{loc_.line + 1, 1}
                               : SourceLoc{loc_.line, uint16_t(std::min(loc_.column + 1, UINT16_MAX))};
    return loc_;
  }

  /// The position of the token that was just read.
  SourceLoc next_token() {
    std::string_view passed(counted_, read_);
    while (true) {
      passed.remove_prefix(
          std::min(passed.find_first_not_of(" \t\r\n,:]}"), passed.empty() ? 0 : passed.size() - 1));
      const size_t comment_end = passed.starts_with("//")   ? passed.find('\n')
                                 : passed.starts_with("/*") ? passed.find("*/")
                                                            : passed.npos;
      if (comment_end == passed.npos) break;
      passed.remove_prefix(comment_end + (passed[1] == '*' ? 2 : 1));
    }
    const SourceLoc start = advance_to(passed.data());
    advance_to(read_);
    return start;
  }

  bool add(Json value) {
    value.loc = next_token();
    value.key = std::exchange(key_, {});
    value.key_loc = key_loc_;
    open_.back().items.push_back(std::move(value));
    return true;
  }

  bool open(Json::Kind kind) {
    add({kind});
    Json opened = std::move(open_.back().items.back());
    if (open_.size() > deepest_nesting) opened.fail("the JSON is nested too deeply");
    open_.push_back(std::move(opened));
    return true;
  }

  bool close() {
    open_[open_.size() - 2].items.back() = std::move(open_.back());
    open_.pop_back();
    return true;
  }

  std::string_view text_;
  const char* read_;
  const char* counted_;
  SourceLoc loc_{1, 1};
  std::vector<Json> open_;
  std::string key_;
  SourceLoc key_loc_;
};

}  // namespace

const Json* Json::member(std::string_view name) const {
  for (const Json& item : items)
    if (is(Kind::object) && item.key == name) return &item;
  return nullptr;
}

Json parse_json(std::string_view text) { return TreeBuilder(text).build(); }

}  // namespace mezzo::cli
