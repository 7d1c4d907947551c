#include "python/mypy/interpret.h"

#include "analysis/checking.h"
#include "analysis/notation.h"
#include "analysis/watchdog.h"
#include "python/mypy/program.h"
#include "python/values.h"

namespace tt::python {
namespace {

using analysis::Frame;

constexpr char kLibrary[] = "typedtensor.library";

MypyReader* reader_in(PyObject* library) {
  return static_cast<MypyReader*>(PyCapsule_GetPointer(library, kLibrary));
}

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
    for (const analysis::Handle node : nodes)
      check(PyList_Append(list.get(), object_of(node).get()));
  }
  void add_texts(const Object& dict, const analysis::Observed& observed) {
    for (const auto& [node, value] : observed) {
      const Object words = to_string(analysis::value_text(program_, value));
      check(PyDict_SetItem(dict.get(), object_of(node->handle).get(), words.get()));
    }
  }

  MypyProgram& program_;
};

}  // namespace

Object new_library(PyObject* code) {
  auto reader = std::make_unique<MypyReader>(Object::borrow(code), nullptr);
  const Object capsule = Object::own(
      PyCapsule_New(reader.get(), kLibrary, [](PyObject* dying) { delete reader_in(dying); }));
  reader.release();
  return capsule;
}

Object interpret(PyObject* source, PyObject* only) {
  const analysis::Watchdog watchdog;
  analysis::Polynomials polynomials;
  const Object library = get<"library">(Object::borrow(source));
  require(is_none(library) || PyCapsule_IsValid(library.get(), kLibrary), ErrorKind::Type,
          "that is no library");
  MypyProgram program(Object::borrow(source),
                      is_none(library) ? nullptr : reader_in(library.get()));
  Report report(program);
  std::vector<const analysis::Node*> reached;
  if (only == Py_None || only == program.module->handle) {
    analysis::Findings findings;
    Frame frame = analysis::new_frame(program, findings);
    report.add(frame, nullptr, [&] { analysis::check_top_level(frame); });
    if (only == Py_None) reached = frame.nested;
  } else {
    reached = analysis::definitions_in(*program.module->body());
  }
  for (const analysis::Definition& definition : analysis::functions_among(reached)) {
    if (only != Py_None && only != definition.function->handle) continue;
    analysis::Findings findings;
    Frame frame = analysis::new_frame(program, findings);
    report.add(frame, definition.function->handle,
               [&] { analysis::check_function(frame, definition); });
  }
  check(PyObject_SetAttrString(report.findings.get(), "consulted",
                               program.consulted_modules().get()));
  return report.findings;
}

}  // namespace tt::python
