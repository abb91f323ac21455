#include "frontend/parse/link.h"

#include <fmt/format.h>
#include <glslang/Include/InfoSink.h>

#include <unordered_map>
#include <unordered_set>

#include "frontend/parse/parse.h"

namespace mezzo::frontend {
namespace {

using namespace glslang;

const TIntermAggregate* as_function(const TIntermNode* node) {
  const TIntermAggregate* aggregate = node->getAsAggregate();
  return aggregate && aggregate->getOp() == EOpFunction ? aggregate : nullptr;
}

class CallGraph {
 public:
  void define(const TIntermAggregate& body) { find(body.getName()).body = &body; }
  void add_call(std::string_view caller, std::string_view callee) {
    Function& from = find(caller);
    Function& to = find(callee);
    if (std::exchange(to.last_caller, &from) != &from) from.callees.push_back(&to);
  }
  bool is_visited(std::string_view name) { return find(name).state != State::unvisited; }

  SourceLoc location(std::string_view name) {
    const TIntermAggregate* body = find(name).body;
    return body ? locate(body->getLoc()) : SourceLoc{1, 1, 0};
  }

  /// Visits all that `root` calls, depth first, and reports recursion and, if asked to, missing bodies.
  void visit(std::string_view root, bool needs_bodies, Messages& messages) {
    if (is_visited(root)) return;
    std::vector<Function*> path = {&find(root)};
    while (!path.empty()) {
      Function& caller = *path.back();
      caller.state = caller.callees.empty() ? State::done : State::on_path;
      if (caller.callees.empty()) {
        path.pop_back();
        continue;
      }
      Function& callee = *caller.callees.back();
      caller.callees.pop_back();
      if (callee.state == State::on_path)
        messages.fail(location(caller.name),
                      fmt::format("recursion is not allowed: {}", cycle(path, callee)));
      if (needs_bodies && !callee.body)
        messages.fail(location(caller.name), fmt::format("'{}' calls '{}', which has no definition",
                                                         caller.plain_name(), callee.plain_name()));
      if (callee.state == State::unvisited) path.push_back(&callee);
      if (messages.stopped()) return;
    }
  }

 private:
  enum class State : uint8_t { unvisited, on_path, done };

  struct Function {
    std::string_view name;  ///< Mangled: with its parameter types after a parenthesis.
    const TIntermAggregate* body = nullptr;
    std::vector<Function*> callees;         ///< Those not yet followed.
    const Function* last_caller = nullptr;  ///< Calls come grouped by caller, so this finds repeats.
    State state = State::unvisited;

    std::string_view plain_name() const { return name.substr(0, name.find('(')); }
  };

  Function& find(std::string_view name) { return functions_.try_emplace(name, Function{name}).first->second; }

  static std::string cycle(const std::vector<Function*>& path, const Function& again) {
    std::string text;
    for (auto each = std::ranges::find(path, &again); each != path.end(); ++each)
      text.append((*each)->plain_name()).append(" -> ");
    return text.append(again.plain_name());
  }

  std::unordered_map<std::string_view, Function> functions_;
};

/// Gives implicitly sized arrays their sizes. All uses of a block share its members, so one visit serves
/// them.
class ArraySizer : public TIntermTraverser {
  void visitSymbol(TIntermSymbol* symbol) override {
    TType& type = symbol->getWritableType();
    const bool is_plain_block = type.getBasicType() == EbtBlock && !type.isArray();
    if (!is_plain_block || seen_.insert(type.getStruct()).second) type.adoptImplicitArraySizes(false);
  }

  std::unordered_set<const TTypeList*> seen_;
};

}  // namespace

void LinkableTree::link(Messages& messages) {
  const TGraph calls = std::exchange(callGraph, {});
  TIntermSequence& globals = getTreeRoot()->getAsAggregate()->getSequence();
  CallGraph graph;
  for (const TIntermNode* node : globals)
    if (const TIntermAggregate* function = as_function(node)) graph.define(*function);
  for (const TCall& call : calls) graph.add_call(call.caller, call.callee);

  // glslang counts the calls in global initializers as calls from main.
  constexpr std::string_view entry = "main(";
  if (getNumEntryPoints() == 0) return messages.fail({1, 1, 0}, "the shader has no main function");
  graph.visit(entry, /*needs_bodies=*/true, messages);
  std::erase_if(globals, [&](const TIntermNode* node) {
    const TIntermAggregate* function = as_function(node);
    return function && !graph.is_visited(function->getName());
  });
  for (const TCall& call : calls) graph.visit(call.caller, /*needs_bodies=*/false, messages);
  if (messages.stopped()) return;

  TInfoSink log;
  // The checks read only the linker objects, which come last. The walk that follows them is ours.
  TIntermSequence code;
  code.assign(globals.begin(), globals.end() - 1);
  globals.erase(globals.begin(), globals.end() - 1);
  finalCheck(log, /*keepUncalled=*/true);
  globals.insert(globals.begin(), code.begin(), code.end());
  ArraySizer sizer;
  getTreeRoot()->traverse(&sizer);
  messages.add_log(log.info.c_str(), graph.location(entry));
}

}  // namespace mezzo::frontend
