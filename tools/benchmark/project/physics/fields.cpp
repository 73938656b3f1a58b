// Expression templates with automatic differentiation: the template work is
// the project's own, so no precompiled header can spare it.
#include <type_traits>
#include <utility>

#include "physics/physics.hpp"

namespace expression {

struct Node {};

template <int N>
struct Constant : Node {
  float operator()(float) const { return N; }
};

struct Variable : Node {
  float operator()(float x) const { return x; }
};

template <class A, class B>
struct Sum : Node {
  float operator()(float x) const { return A{}(x) + B{}(x); }
};

template <class A, class B>
struct Product : Node {
  float operator()(float x) const { return A{}(x) * B{}(x); }
};

template <class A, class B>
using IfNodes = std::enable_if_t<std::is_base_of_v<Node, A> && std::is_base_of_v<Node, B>>;

template <class A, class B, class = IfNodes<A, B>>
Sum<A, B> operator+(A, B) { return {}; }

template <class A, class B, class = IfNodes<A, B>>
Product<A, B> operator*(A, B) { return {}; }

template <int N>
Constant<0> derivative(Constant<N>) { return {}; }

inline Constant<1> derivative(Variable) { return {}; }

template <class A, class B>
auto derivative(Sum<A, B>) { return derivative(A{}) + derivative(B{}); }

template <class A, class B>
auto derivative(Product<A, B>) { return derivative(A{}) * B{} + A{} * derivative(B{}); }

// The Chebyshev polynomial of degree N, by its recurrence.
template <int N>
auto chebyshev() {
  if constexpr (N == 0) {
    return Constant<1>{};
  } else if constexpr (N == 1) {
    return Variable{};
  } else {
    return Constant<2>{} * Variable{} * chebyshev<N - 1>() + Constant<-1>{} * chebyshev<N - 2>();
  }
}

}  // namespace expression

template <int Degree>
class Residual;

// Each polynomial solves Chebyshev's equation, so the residual is zero.
template <int Degree>
static Result residual(sycl::queue& queue) {
  const std::size_t n = 1 << 18;
  const auto y = expression::chebyshev<Degree>();
  const auto dy = derivative(y);
  const auto ddy = derivative(dy);
  auto output = zeros<float>(queue, n);
  Result result{best_seconds([&] {
    queue.parallel_for<Residual<Degree>>(n, [=, out = output.data()](sycl::id<1> i) {
      const float x = static_cast<float>(i[0]) / n;
      out[i] = 1 + (1 - x * x) * ddy(x) - x * dy(x) + Degree * Degree * y(x);
    }).wait();
  })};
  for (float value : output) result.correct &= near(value, 1, 1e-2);
  return result;
}

template <int... Degrees>
static Result residuals(sycl::queue& queue, std::integer_sequence<int, Degrees...>) {
  Result result;
  ((result += residual<Degrees + 2>(queue)), ...);
  return result;
}

Result fields(sycl::queue& queue) { return residuals(queue, std::make_integer_sequence<int, 10>()); }
