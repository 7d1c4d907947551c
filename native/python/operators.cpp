#include "python/operators.h"

#include <array>

#include "python/compat.h"
#include "python/entries.h"
#include "python/invoke.h"
#include "python/tensor_object.h"

namespace tt::python {
namespace {

struct PythonOperator {
  const char* method;
  const char* operation;
  int slot = 0;
  int in_place_slot = 0;
};

constexpr PythonOperator kOperators[] = {
    // The comparisons first, in the order of Py_LT to Py_GE.
    {"lt", "lt"},
    {"le", "le"},
    {"eq", "eq"},
    {"ne", "ne"},
    {"gt", "gt"},
    {"ge", "ge"},
    {"neg", "neg", Py_nb_negative},
    {"pos", "positive", Py_nb_positive},
    {"abs", "abs", Py_nb_absolute},
    {"invert", "bitwise_not", Py_nb_invert},
    {"matmul", "matmul", Py_nb_matrix_multiply},
    {"add", "add", Py_nb_add, Py_nb_inplace_add},
    {"sub", "sub", Py_nb_subtract, Py_nb_inplace_subtract},
    {"mul", "mul", Py_nb_multiply, Py_nb_inplace_multiply},
    {"truediv", "div", Py_nb_true_divide, Py_nb_inplace_true_divide},
    {"floordiv", "floor_divide", Py_nb_floor_divide, Py_nb_inplace_floor_divide},
    {"mod", "remainder", Py_nb_remainder, Py_nb_inplace_remainder},
    {"pow", "pow", Py_nb_power, Py_nb_inplace_power},
    {"and", "bitwise_and", Py_nb_and, Py_nb_inplace_and},
    {"or", "bitwise_or", Py_nb_or, Py_nb_inplace_or},
    {"xor", "bitwise_xor", Py_nb_xor, Py_nb_inplace_xor},
    {"lshift", "bitwise_left_shift", Py_nb_lshift, Py_nb_inplace_lshift},
    {"rshift", "bitwise_right_shift", Py_nb_rshift, Py_nb_inplace_rshift},
};
constexpr int kCount = std::size(kOperators);
constexpr int kFirstUnary = 6, kFirstBinary = 10;

const Entry* plain[kCount];
const Entry* in_place[kCount];
std::vector<OperatorMethod> methods;

PyObject* apply(const Entry* entry, const Call& call) {
  if (!entry) Py_RETURN_NOTIMPLEMENTED;
  if (is_overridden(call)) return redirect(entry->module, entry->name, call);
  PyObject* result = guarded(entry->name, [&] {
    Bound bound;
    if (bind(*entry, call, {}, bound, true)) return invoke(bound);
    // Another array would take over, and silently drop the names and the gradient.
    for (Py_ssize_t i = 0; i < call.positional; ++i) {
      PyObject* operand = call.arguments[i];
      require(is_tensor(operand) || !PyObject_HasAttrString(operand, "__dlpack__"), ErrorKind::Type,
              "cannot mix a tensor with a ", Py_TYPE(operand)->tp_name,
              "; convert it with tt.asarray");
    }
    Py_RETURN_NOTIMPLEMENTED;
  });
  return result ? result : retry(entry->module, entry->name, call);
}

PyObject* apply_binary(int number, PyObject* a, PyObject* b) {
  PyObject* const operands[] = {a, b};
  return apply(plain[number], {nullptr, operands, 2, nullptr});
}

template <int kNumber>
struct Slots {
  static PyObject* unary(PyObject* a) { return apply(plain[kNumber], {nullptr, &a, 1, nullptr}); }
  static PyObject* binary(PyObject* a, PyObject* b) { return apply_binary(kNumber, a, b); }
  static PyObject* changing(PyObject* a, PyObject* b) {
    return apply(in_place[kNumber], {a, &b, 1, nullptr});
  }
  template <PyObject* (*kBinary)(PyObject*, PyObject*)>
  static PyObject* without_modulus(PyObject* a, PyObject* b, PyObject* modulus) {
    return modulus == Py_None ? kBinary(a, b) : Py_NewRef(Py_NotImplemented);
  }

  static void add_to(std::vector<PyType_Slot>& slots) {
    constexpr PythonOperator op = kOperators[kNumber];
    if constexpr (op.slot == Py_nb_power) {
      slots.push_back({op.slot, reinterpret_cast<void*>(without_modulus<binary>)});
      slots.push_back({op.in_place_slot, reinterpret_cast<void*>(without_modulus<changing>)});
    } else if constexpr (kNumber >= kFirstBinary) {
      slots.push_back({op.slot, reinterpret_cast<void*>(binary)});
      if (op.in_place_slot) slots.push_back({op.in_place_slot, reinterpret_cast<void*>(changing)});
    } else if constexpr (kNumber >= kFirstUnary) {
      slots.push_back({op.slot, reinterpret_cast<void*>(unary)});
    }
  }
};

PyObject* compare(PyObject* a, PyObject* b, int comparison) {
  return apply_binary(comparison, a, b);
}

}  // namespace

std::vector<PyType_Slot> operator_slots() {
  std::vector<PyType_Slot> slots{{Py_tp_richcompare, reinterpret_cast<void*>(compare)}};
  [&]<int... kNumbers>(std::integer_sequence<int, kNumbers...>) {
    (Slots<kNumbers>::add_to(slots), ...);
  }(std::make_integer_sequence<int, kCount>());
  return slots;
}

void connect_operators() {
  for (int i = 0; i < kCount; ++i) {
    const PythonOperator& op = kOperators[i];
    plain[i] = find_entry(op.operation);
    in_place[i] = find_entry(join("Tensor.", op.operation, "_"));
    if (!plain[i]) continue;
    methods.push_back({join("Tensor.__", op.method, "__"), plain[i], false});
    if (!op.in_place_slot) continue;
    methods.push_back({join("Tensor.__r", op.method, "__"), plain[i], true});
    methods.push_back({join("Tensor.__i", op.method, "__"), in_place[i], false});
  }
}

const std::vector<OperatorMethod>& operator_methods() { return methods; }

}  // namespace tt::python
