// The addon's entry: its check at load time, and an instance for each copy of the library that opens one.
#include <napi.h>

#include <algorithm>
#include <memory>
#include <new>
#include <string>

#include "binding/call.h"
#include "runtime/dispatch.h"
#include "runtime/float_environment.h"
#include "runtime/pool.h"

namespace samebits {
namespace {

constexpr size_t kMostFrameWords = size_t{1} << 22;
// No piece, column or step takes fewer.
constexpr size_t kLeastWordsOfAnItem = 3;
constexpr size_t kFewBuffers = 4;
constexpr uint32_t kMostListedBuffers = 1 << 20;

// What one function of an instance calls. The instance lives for as long as any of its functions.
struct Binding {
  std::shared_ptr<Instance> instance;
  size_t kernel = 0;
};

const Binding& bindingOf(const Napi::CallbackInfo& info) { return *static_cast<const Binding*>(info.Data()); }

size_t countArgument(const Napi::CallbackInfo& info, size_t index, size_t most) {
  const double value = info[index].IsNumber() ? info[index].As<Napi::Number>().DoubleValue() : 0;
  if (!(value >= 1 && value <= most)) {
    throw Napi::RangeError::New(info.Env(), "The addon expected a number from 1 to " + std::to_string(most));
  }
  return static_cast<size_t>(value);
}

// configure(backend, threads)
Napi::Value configure(const Napi::CallbackInfo& info) {
  Instance& instance = *bindingOf(info).instance;
  const std::string name = info[0].IsString() ? info[0].As<Napi::String>().Utf8Value() : "";
  for (const Target& target : supportedTargets()) {
    if (name != target.name) continue;
    instance.threads = countArgument(info, 1, kMostThreads);
    instance.kernels = target.kernels.data();
    return info.Env().Undefined();
  }
  throw Napi::RangeError::New(info.Env(), "The addon expected a backend that this CPU supports");
}

// newFrame(words). The instance and the array share the memory, so it outlives whatever happens to either.
Napi::Value newFrame(const Napi::CallbackInfo& info) {
  using Frame = std::shared_ptr<std::vector<double>>;
  Instance& instance = *bindingOf(info).instance;
  const size_t words = countArgument(info, 0, kMostFrameWords);
  instance.frame = std::make_shared<std::vector<double>>(words);
  instance.pieces.reserve(words / kLeastWordsOfAnItem);
  instance.columns.reserve(words / kLeastWordsOfAnItem);
  instance.steps.reserve(words / kLeastWordsOfAnItem);
  const auto buffer = Napi::ArrayBuffer::New(
      info.Env(), instance.frame->data(), words * sizeof(double), [](Napi::Env, void*, Frame* share) { delete share; },
      new Frame(instance.frame));
  return Napi::Float64Array::New(info.Env(), words, buffer, 0);
}

// discard(arrayBuffer). One that cannot be detached is left to the garbage collector.
Napi::Value discard(const Napi::CallbackInfo& info) {
  napi_detach_arraybuffer(info.Env(), info[0]);
  return info.Env().Undefined();
}

// Many buffers come as an array in `this`. Reading it can run JavaScript, so that comes before all else.
std::vector<napi_value> allBuffers(const Napi::CallbackInfo& info) {
  std::vector<napi_value> buffers;
  for (size_t i = 0; i < info.Length(); ++i) buffers.push_back(info[i]);
  if (!buffers.empty() || !info.This().IsArray()) return buffers;
  const auto list = info.This().As<Napi::Array>();
  const uint32_t length = std::min(list.Length(), kMostListedBuffers);
  for (uint32_t i = 0; i < length; ++i) buffers.push_back(list.Get(i));
  return buffers;
}

napi_value runOn(napi_env env, const Binding& binding, const napi_value* buffers, size_t count) {
  Instance& instance = *binding.instance;
  Call call(env, buffers, count, instance);
  const StandardFloatEnvironment environment;
  return Napi::Number::New(env, instance.kernels[binding.kernel].run(call));
}

// Plain N-API, since the wrappers' set-up shows in a short call.
napi_value runKernel(napi_env env, napi_callback_info info) {
  napi_value few[kFewBuffers];
  size_t count = kFewBuffers;
  void* data = nullptr;
  if (napi_get_cb_info(env, info, &count, few, nullptr, &data) != napi_ok) return nullptr;
  const Binding& binding = *static_cast<const Binding*>(data);
  try {
    if (count >= 1 && count <= kFewBuffers) return runOn(env, binding, few, count);
    const std::vector<napi_value> all = allBuffers(Napi::CallbackInfo(env, info));
    return runOn(env, binding, all.data(), all.size());
  } catch (const Napi::Error& error) {
    error.ThrowAsJavaScriptException();
  } catch (const std::bad_alloc&) {
    Napi::Error error = Napi::RangeError::New(env, "The native kernel ran out of memory");
    error.Set("code", "ERR_SAMEBITS_LIMIT");
    error.ThrowAsJavaScriptException();
  }
  return nullptr;
}

Napi::Function newKernel(Napi::Env env, const char* name, void* binding) {
  napi_value function;
  if (napi_create_function(env, name, NAPI_AUTO_LENGTH, runKernel, binding, &function) != napi_ok)
    throw Napi::Error::New(env);
  return {env, function};
}

using NewFunction = Napi::Function (*)(Napi::Env, const char* name, void* binding);

void addFunction(Napi::Object object, const char* name, NewFunction newFunction, const Binding& binding) {
  auto own = std::make_unique<Binding>(binding);
  const Napi::Function function = newFunction(object.Env(), name, own.get());
  function.AddFinalizer([](Napi::Env, Binding* collected) { delete collected; }, own.get());
  own.release();
  object.Set(name, function);
}

template <Napi::Function::Callback kCallback>
Napi::Function newWrapped(Napi::Env env, const char* name, void* binding) {
  return Napi::Function::New<kCallback>(env, name, binding);
}

// openInstance(). Node loads the addon once for a thread, however often the library is loaded there.
Napi::Value openInstance(const Napi::CallbackInfo& info) {
  const auto instance = std::make_shared<Instance>();
  Napi::Object object = Napi::Object::New(info.Env());
  Napi::Array backends = Napi::Array::New(info.Env());
  for (const Target& target : supportedTargets()) backends.Set(backends.Length(), target.name);
  object.Set("backends", backends);
  addFunction(object, "configure", newWrapped<configure>, {instance});
  addFunction(object, "newFrame", newWrapped<newFrame>, {instance});
  addFunction(object, "discard", newWrapped<discard>, {instance});
  const std::vector<Kernel>& kernels = supportedTargets().front().kernels;
  for (size_t k = 0; k < kernels.size(); ++k) addFunction(object, kernels[k].name, newKernel, {instance, k});
  return object;
}

Napi::Object initialize(Napi::Env env, Napi::Object exports) {
  for (const Target& target : supportedTargets()) {
    if (const char* failure = target.failedSelfCheck()) {
      throw Napi::Error::New(env, std::string("the addon was built with flags that change results: in its ") +
                                      target.name + " kernels, " + failure);
    }
  }
  exports.Set("openInstance", Napi::Function::New<openInstance>(env, "openInstance"));
  return exports;
}

}  // namespace

NODE_API_MODULE(samebits, initialize)

}  // namespace samebits
