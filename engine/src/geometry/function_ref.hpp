#pragma once

namespace isostep {

template <class Signature>
class FunctionRef;

/// A borrowed callable, for a parameter. Passing one allocates nothing.
template <class Return, class... Arguments>
class FunctionRef<Return(Arguments...)> {
public:
    template <class Callable>
    FunctionRef(const Callable& callable)
        : callable_(&callable), call_([](const void* self, Arguments... arguments) -> Return {
              return (*static_cast<const Callable*>(self))(arguments...);
          }) {}

    Return operator()(Arguments... arguments) const { return call_(callable_, arguments...); }

private:
    const void* callable_;
    Return (*call_)(const void*, Arguments...);
};

}  // namespace isostep
