// Lets Python's cycle collector see the Python objects that graphs and storages hold.
//
// Many tensors can share one node, so none of them may report the node's references as its own.
// Instead, for the length of a collection, each native object that a tensor leads to gets a Python
// proxy with the same references. Between collections this costs nothing.
#pragma once

#include "core/ref.h"
#include "python/object.h"

namespace tt::python {

// A base for a `Counted` that holds a Python object which may lead back to a tensor.
class ObjectHolder {
 public:
  ObjectHolder(const ObjectHolder&) = delete;
  // Null only in garbage that the collector has cleared.
  PyObject* held() const { return held_.get(); }
  void clear() { held_ = Object(); }

 protected:
  // `may_cycle` is false for an object that the collector could not see into anyway.
  ObjectHolder(Object held, bool may_cycle);
  virtual ~ObjectHolder();

 private:
  Object held_;
  bool may_cycle_;
};

// While one lives, allocating a Python object starts no collection, as it can in Python 3.11.
class CollectionsPaused {
 public:
  CollectionsPaused() : was_enabled_(PyGC_Disable()) {}
  CollectionsPaused(const CollectionsPaused&) = delete;
  ~CollectionsPaused() {
    if (was_enabled_) PyGC_Enable();
  }

 private:
  bool was_enabled_;
};

void connect_collector();

}  // namespace tt::python
