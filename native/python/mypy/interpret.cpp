#include "python/mypy/interpret.h"

#include "analysis/checking.h"
#include "analysis/notation.h"
#include "analysis/watchdog.h"
#include "python/mypy/program.h"
#include "python/values.h"

namespace tt::python {
namespace {

using analysis::Definition;
using analysis::Frame;

// Python holds a `T` in a capsule, from which nothing else can be made or taken.
template <class T>
struct Opaque {
  static Object wrap(std::unique_ptr<T> content) {
    const auto destroy = [](PyObject* dying) { delete &unwrap(dying); };
    const Object capsule = Object::own(PyCapsule_New(content.get(), name(), destroy));
    content.release();
    return capsule;
  }
  static T& unwrap(PyObject* capsule) {
    require(PyCapsule_IsValid(capsule, name()), ErrorKind::Type,
            "expected a reader or an interpreter");
    return *static_cast<T*>(PyCapsule_GetPointer(capsule, name()));
  }
  static const char* name() { return typeid(T).name(); }
};

// Adds to a `Findings` of typedtensor/mypy/findings.py.
class Report {
 public:
  explicit Report(MypyProgram& program) : program_(program) {}

  // Whatever goes wrong in the check of one function leaves the others alone.
  template <class Check>
  void add(Frame& frame, analysis::Handle function, const Check& run) {
    program_.calls_left = analysis::kMostFollowedCalls;
    const Object place = object_of(function);
    const auto check_and_describe = [&] {
      const analysis::Watchdog watchdog;
      run();
      add_texts(get<"revealed">(findings), frame.findings->revealed);
      add_texts(get<"assigned">(findings), frame.findings->assigned);
      return 0;
    };
    if (guarded(nullptr, check_and_describe) < 0) append<"failures">(place, take_exception());
    const analysis::Findings& found = *frame.findings;
    for (const analysis::Mistake& mistake : found.mistakes) {
      append<"mistakes">(place, object_of(mistake.node->handle), to_string(mistake.message),
                         to_python(Scalar(int64(mistake.code))), to_string(mistake.note));
    }
    extend(get<"stale">(findings), found.stale);
    extend(get<"overloads">(findings), found.overloads);
    extend(get<"instance_tests">(findings), found.instance_tests);
  }

  const Object findings = call(imported<"typedtensor.mypy.findings", "Findings">());

 private:
  template <Spelled list, class... Fields>
  void append(const Fields&... fields) {
    const Object row = Object::own(PyTuple_Pack(sizeof...(fields), fields.get()...));
    check(PyList_Append(get<list>(findings).get(), row.get()));
  }
  static void extend(const Object& list, const std::vector<analysis::Handle>& nodes) {
    for (const analysis::Handle node : nodes) {
      check(PyList_Append(list.get(), object_of(node).get()));
    }
  }
  void add_texts(const Object& dict, const analysis::Observed& observed) {
    for (const auto& [node, value] : observed) {
      const Object words = to_string(analysis::value_text(program_, value));
      check(PyDict_SetItem(dict.get(), object_of(node->handle).get(), words.get()));
    }
  }

  MypyProgram& program_;
};

// What it works out for one function serves the next.
class Interpreter {
 public:
  Interpreter(const Object& source, const Object& library)
      : library_(library),
        program_(source, is_none(library) ? nullptr : &Opaque<MypyReader>::unwrap(library.get())) {}

  Object run(PyObject* only) {
    const analysis::Polynomials::InUse in_use(polynomials_);
    const analysis::Watchdog watchdog;
    Report report(program_);
    if (only == Py_None) {
      for (const Definition& each : analysis::functions_among(top_level(report))) {
        function(report, each);
      }
      check(PyObject_SetAttrString(report.findings.get(), "consulted",
                                   program_.consulted_modules().get()));
    } else if (only == program_.module->handle) {
      top_level(report);
    } else if (const Definition* definition = find(only)) {
      function(report, *definition);
    }
    return report.findings;
  }

 private:
  // Gives the definitions that can be reached.
  std::vector<const analysis::Node*> top_level(Report& report) {
    analysis::Findings findings;
    Frame frame = analysis::new_frame(program_, findings);
    report.add(frame, nullptr, [&] { analysis::check_top_level(frame); });
    return frame.nested;
  }

  void function(Report& report, const Definition& definition) {
    analysis::Findings findings;
    Frame frame = analysis::new_frame(program_, findings);
    report.add(frame, definition.function->handle,
               [&] { analysis::check_function(frame, definition); });
  }

  const Definition* find(analysis::Handle function) {
    if (functions_.empty()) {
      for (const Definition& each :
           analysis::functions_among(analysis::definitions_in(*program_.module->body()))) {
        functions_[each.function->handle] = each;
      }
    }
    return functions_.contains(function) ? &functions_[function] : nullptr;
  }

  Object library_;
  analysis::Polynomials polynomials_;
  MypyProgram program_;
  std::unordered_map<analysis::Handle, Definition> functions_;
};

}  // namespace

Object new_library(PyObject* code) {
  return Opaque<MypyReader>::wrap(std::make_unique<MypyReader>(Object::borrow(code), nullptr));
}

Object new_interpreter(PyObject* program, PyObject* library) {
  return Opaque<Interpreter>::wrap(
      std::make_unique<Interpreter>(Object::borrow(program), Object::borrow(library)));
}

Object interpret(PyObject* interpreter, PyObject* only) {
  return Opaque<Interpreter>::unwrap(interpreter).run(only);
}

}  // namespace tt::python
