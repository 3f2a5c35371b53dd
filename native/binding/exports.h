// How a kernel becomes a function of the addon.
#pragma once

#include <new>

#include "binding/call.h"
#include "runtime/float_environment.h"

namespace samebits {

class Exports {
 public:
  Exports(Napi::Object object, Instance* instance) : object_(object), instance_(instance) {}

  template <double (*kKernel)(Call&)>
  void kernel(const char* name) {
    function<invoke<kKernel>>(name);
  }

  template <Napi::Value (*kFunction)(const Napi::CallbackInfo&)>
  void function(const char* name) {
    object_.Set(name, Napi::Function::New<kFunction>(object_.Env(), name, instance_));
  }

 private:
  template <double (*kKernel)(Call&)>
  static Napi::Value invoke(const Napi::CallbackInfo& info) {
    try {
      Call call(info);
      const StandardFloatEnvironment environment;
      return Napi::Number::New(info.Env(), kKernel(call));
    } catch (const std::bad_alloc&) {
      Napi::Error error = Napi::RangeError::New(info.Env(), "The native kernel ran out of memory");
      error.Set("code", "ERR_SAMEBITS_LIMIT");
      throw error;
    }
  }

  Napi::Object object_;
  Instance* instance_;
};

void exportAxisKernels(Exports&);
void exportDoublesKernels(Exports&);
void exportExactKernels(Exports&);
void exportGroupKernels(Exports&);
void exportReductionKernels(Exports&);
void exportScanKernels(Exports&);
void exportVectorKernels(Exports&);

}  // namespace samebits
