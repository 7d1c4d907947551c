// Memory that other processes have mapped too.
#pragma once

#include "core/storage.h"

namespace tt {

// It is exposed, since it can change at any time. But backward does not object to that, because
// processes that train one model without locks (Hogwild) change each other's weights on purpose.
struct SharedStorage final : ForeignStorage {
  explicit SharedStorage(Ref<Storage> mapping) : mapping(std::move(mapping)) {
    data = this->mapping->data;
    bytes = this->mapping->bytes;
    exposed = true;
  }
  Ref<Storage> mapping;
};

inline bool is_shared(const Storage& storage) {
  return dynamic_cast<const SharedStorage*>(&storage) != nullptr;
}

}  // namespace tt
