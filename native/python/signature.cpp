#include "python/signature.h"

#include <cstring>

#include "python/tensor_object.h"

namespace tt::python {
namespace {

struct Mismatch {
  enum class Reason { None, TooMany, Missing, Twice, UnknownKeyword, WrongKind };
  Reason reason = Reason::None;
  int progress = 0;  // how many parameters were bound
  PyObject* culprit = nullptr;
};
using Reason = Mismatch::Reason;

int keyword_count(const Call& call) { return call.keywords ? PyTuple_GET_SIZE(call.keywords) : 0; }

PyObject* keyword_value(const Call& call, const char* name) {
  for (int i = 0; i < keyword_count(call); ++i) {
    if (PyUnicode_CompareWithASCIIString(PyTuple_GET_ITEM(call.keywords, i), name) == 0) {
      return call.arguments[call.positional + i];
    }
  }
  return nullptr;
}

// PyTorch takes NumPy's spellings too.
const char* numpy_spelling(std::string_view name) {
  return name == "dim" ? "axis" : name == "keepdim" ? "keepdims" : nullptr;
}

PyObject* value_in_either_spelling(const Call& call, const char* name) {
  if (PyObject* value = keyword_value(call, name)) return value;
  const char* other = numpy_spelling(name);
  return other ? keyword_value(call, other) : nullptr;
}

PyObject* unknown_keyword(const Call& call, const Operation& operation, bool takes_out) {
  for (int i = 0; i < keyword_count(call); ++i) {
    PyObject* keyword = PyTuple_GET_ITEM(call.keywords, i);
    bool known = takes_out && PyUnicode_CompareWithASCIIString(keyword, "out") == 0;
    for (std::size_t j = 0; !known && j < operation.parameters.size(); ++j) {
      known = PyUnicode_CompareWithASCIIString(keyword, operation.parameters[j].name) == 0;
    }
    for (std::size_t j = 0; !known && j < operation.parameters.size(); ++j) {
      const char *name = operation.parameters[j].name, *other = numpy_spelling(name);
      known = other && PyUnicode_CompareWithASCIIString(keyword, other) == 0 &&
              !keyword_value(call, name);
    }
    if (!known) return keyword;
  }
  return nullptr;
}

// `**name` holds each keyword, then its value.
bool read_all_keywords(const Call& call, const Operation& operation, const Reader& reader,
                       Arguments& arguments) {
  std::vector<PyObject*> pairs;
  for (int i = 0; i < keyword_count(call); ++i) {
    // The parameters that the positional arguments did not reach have taken theirs.
    bool taken = false;
    for (int j = call.positional + (call.self != nullptr); j < arguments.size(); ++j) {
      const char* name = operation.parameters[j].name;
      taken |= PyUnicode_CompareWithASCIIString(PyTuple_GET_ITEM(call.keywords, i), name) == 0;
    }
    if (taken) continue;
    pairs.push_back(PyTuple_GET_ITEM(call.keywords, i));
    pairs.push_back(call.arguments[call.positional + i]);
  }
  return reader.read_items(operation, pairs, arguments);
}

// What `Reader::read` would give for tensors, floats and small ints, in a fraction of its time.
[[gnu::always_inline]] inline bool read_commonest(ParameterKind kind, PyObject* object,
                                                  Arguments& arguments) {
  const bool takes_number = kind == ParameterKind::Operand || kind == ParameterKind::Number;
  if (kind <= ParameterKind::Operand && is_tensor(object)) {
    arguments.emplace_back(unwrap(object));
  } else if (PyFloat_CheckExact(object) && (takes_number || kind == ParameterKind::Float)) {
    arguments.emplace_back(PyFloat_AS_DOUBLE(object));
  } else if (const std::optional<int64> number = small_int(object);
             number && (takes_number || kind == ParameterKind::Int || kind == ParameterKind::Dim ||
                        kind == ParameterKind::NewDim)) {
    arguments.emplace_back(*number);
  } else {
    return false;
  }
  return true;
}

// The sizes of `x.view(8, 4)`, or the dims of `x.permute(1, 0)`.
bool read_small_ints(const Parameter& parameter, std::span<PyObject* const> items,
                     Arguments& arguments) {
  if (items.empty() ||
      (parameter.kind != ParameterKind::Ints && parameter.kind != ParameterKind::Dims))
    return false;
  const auto list = make<Box<Ints>>(Ints());
  for (PyObject* item : items) {
    const std::optional<int64> number = small_int(item);
    if (!number) return false;
    list->content.push_back(*number);
  }
  arguments.emplace_back(list);
  return true;
}

// What `try_signature` would give when those are all that is passed, and by position.
bool bind_commonest(const Operation& operation, const Call& call, Arguments& arguments) {
  if (call.self && operation.self != 0) return false;
  Py_ssize_t next = call.self ? -1 : 0;
  for (const Parameter& parameter : operation.parameters) {
    if (parameter.variadic) {
      if (next < 0 ||
          !read_small_ints(parameter, {call.arguments + next, call.arguments + call.positional},
                           arguments))
        return false;
      next = call.positional;
    } else if (next < call.positional && !parameter.keyword_only) {
      PyObject* given = next < 0 ? call.self : call.arguments[next];
      if (!read_commonest(parameter.kind, given, arguments)) return false;
      ++next;
    } else if (parameter.fallback) {
      arguments.construct_back(parameter.fallback);
    } else {
      return false;
    }
  }
  return next == call.positional;
}

Mismatch try_signature(const Entry& entry, const Operation& operation, const Call& call,
                       const Reader& reader, Bound& bound) {
  const int count = operation.parameters.size();
  const int self = call.self || entry.in_place ? operation.self : -1;
  const bool takes_any_keyword =
      count > 0 && operation.parameters.back().variadic && operation.parameters.back().keyword_only;
  const bool takes_out = !call.self && !entry.in_place && operation.style != Style::View &&
                         operation.returns <= Returns::Tuple && !takes_any_keyword;
  if (call.keywords && !takes_any_keyword) {
    if (PyObject* keyword = unknown_keyword(call, operation, takes_out)) {
      return {Reason::UnknownKeyword, 0, keyword};
    }
  }
  bound.in_place = entry.in_place;
  PyObject* subject = nullptr;
  Py_ssize_t next = 0;
  for (int i = 0; i < count; ++i) {
    const Parameter& parameter = operation.parameters[i];
    const bool may_be_named = !takes_any_keyword || (!parameter.variadic &&
                                                     i >= call.positional + (call.self != nullptr));
    PyObject* named =
        call.keywords && may_be_named ? value_in_either_spelling(call, parameter.name) : nullptr;
    PyObject* given = named;
    if (call.self && i == self) {
      if (named) return {Reason::Twice, i};
      given = call.self;
    } else if (parameter.variadic && parameter.keyword_only) {
      if (read_all_keywords(call, operation, reader, bound.arguments)) continue;
      return {Reason::WrongKind, i};
    } else if (parameter.variadic && !named) {
      const std::span<PyObject* const> items(call.arguments + next, call.positional - next);
      next = call.positional;
      if (items.empty() && parameter.needs_items) return {Reason::Missing, i};
      if (reader.read_items(operation, items, bound.arguments)) continue;
      return {Reason::WrongKind, i};
    } else if (!parameter.keyword_only && next < call.positional) {
      if (named) return {Reason::Twice, i};
      given = call.arguments[next++];
    }
    if (!given) {
      if (!parameter.fallback) return {Reason::Missing, i};
      bound.arguments.construct_back(parameter.fallback);
      continue;
    }
    if (!read_commonest(parameter.kind, given, bound.arguments) &&
        !reader.read(operation, given, bound.arguments)) {
      return {Reason::WrongKind, i, given};
    }
    if (i == (self < 0 ? 0 : self)) subject = given;
    if (parameter.kind == ParameterKind::InPlace && given == Py_True) bound.in_place = true;
  }
  if (next < call.positional) return {Reason::TooMany, count};
  PyObject* out = takes_out && call.keywords ? keyword_value(call, "out") : nullptr;
  bound.destination = bound.in_place ? subject : out == Py_None ? nullptr : out;
  return {};
}

std::string shown(PyObject* object) {
  const bool short_text = PyUnicode_Check(object) && PyUnicode_GET_LENGTH(object) < 40;
  if (short_text || PyBool_Check(object) || object == Py_None) {
    return utf8(Object::own(PyObject_Repr(object)).get());
  }
  return Py_TYPE(object)->tp_name;
}

std::string explain(const Operation& operation, const Mismatch& mismatch) {
  if (mismatch.reason == Reason::TooMany) return "got too many positional arguments";
  if (mismatch.reason == Reason::UnknownKeyword) {
    return join("got an unexpected keyword argument ", shown(mismatch.culprit));
  }
  const Parameter& parameter = operation.parameters[mismatch.progress];
  if (mismatch.reason == Reason::Missing) return join("missing argument '", parameter.name, "'");
  if (mismatch.reason == Reason::Twice) return join("got argument '", parameter.name, "' twice");
  return join("argument '", parameter.name, "' must be ", describe(parameter),
              mismatch.culprit ? ", not " + shown(mismatch.culprit) : "");
}

[[gnu::noinline]] bool bind_any(const Entry& entry, const Call& call, const Reader& reader,
                                Bound& bound, bool quietly) {
  Mismatch closest;
  const Operation* closest_operation = nullptr;
  for (const Operation* operation : entry.signatures) {
    const Mismatch mismatch = try_signature(entry, *operation, call, reader, bound);
    if (mismatch.reason == Reason::None) {
      bound.operation = operation;
      return true;
    }
    bound.arguments.clear();
    if (!closest_operation || mismatch.progress > closest.progress) {
      closest = mismatch;
      closest_operation = operation;
    }
  }
  if (quietly) return false;
  std::string message = explain(*closest_operation, closest);
  if (entry.signatures.size() > 1) {
    // Such an entry's docstring starts with a line for each signature.
    message += "\n  it takes one of:\n    ";
    for (const char* at = entry.doc; *at && std::strncmp(at, "\n\n", 2) != 0; ++at) {
      message += *at == '\n' ? "\n    " : std::string(1, *at);
    }
  }
  fail(ErrorKind::Type, message);
}

}  // namespace

bool bind(const Entry& entry, const Call& call, const Reader& reader, Bound& bound, bool quietly) {
  if (!call.keywords && !entry.in_place) {
    bound.operation = entry.signatures[0];
    if (bind_commonest(*bound.operation, call, bound.arguments)) return true;
    bound.arguments.clear();
  }
  return bind_any(entry, call, reader, bound, quietly);
}

Results destinations_of(const Bound& bound, const Reader& reader) {
  if (Tensor tensor = reader.tensor(bound.destination)) return {std::move(tensor)};
  Results tensors;
  if (PyTuple_Check(bound.destination) || PyList_Check(bound.destination)) {
    for (Py_ssize_t i = 0; i < PySequence_Fast_GET_SIZE(bound.destination); ++i) {
      tensors.push_back(reader.tensor(PySequence_Fast_GET_ITEM(bound.destination, i)));
      if (!tensors.back()) break;
    }
  }
  require(!tensors.empty() && tensors.back(), ErrorKind::Type,
          bound.in_place ? "what it changes" : "'out'", " must be a tensor, not ",
          shown(bound.destination));
  return tensors;
}

}  // namespace tt::python
