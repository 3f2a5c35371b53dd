// Real Eigen as a peer, on aligned data of its own. The commands, one a line:
//   load OPERATION ROWS COLS OUTER_STRIDE   followed by two arrays of OUTER_STRIDE × COLS doubles
//   time CALLS                              answers in seconds
//   result                                  answers with the value

#include <Eigen/Core>
#include <chrono>
#include <iomanip>
#include <iostream>
#include <string>

namespace {

struct Problem {
  std::string operation;
  Eigen::Index rows, cols, outer_stride;
  Eigen::VectorXd x, y;
};

struct Timing {
  double seconds, result;
};

template <typename Operation>
Timing Repeat(size_t calls, Operation operation) {
  volatile double result = 0;
  const auto start = std::chrono::steady_clock::now();
  for (size_t call = 0; call < calls; ++call) {
    result = operation();
    asm volatile("" : : : "memory");
  }
  return {std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(), result};
}

Timing Run(const Problem& p, size_t calls) {
  if (p.operation == "sum") return Repeat(calls, [&] { return p.x.sum(); });
  if (p.operation == "norm") return Repeat(calls, [&] { return p.x.norm(); });
  if (p.operation == "dot") return Repeat(calls, [&] { return p.x.dot(p.y); });
  if (p.operation != "blockSum") throw std::invalid_argument("unknown operation " + p.operation);
  const Eigen::Map<const Eigen::MatrixXd> matrix(p.x.data(), p.outer_stride, p.cols);
  return Repeat(calls, [&] { return matrix.block(0, 0, p.rows, p.cols).sum(); });
}

void Load(Problem& p) {
  std::cin >> p.operation >> p.rows >> p.cols >> p.outer_stride;
  std::cin.ignore();
  for (Eigen::VectorXd* vector : {&p.x, &p.y}) {
    vector->resize(p.outer_stride * p.cols);
    std::cin.read(reinterpret_cast<char*>(vector->data()), vector->size() * sizeof(double));
  }
}

}  // namespace

int main() {
  std::cout << std::setprecision(17);
  std::cout << EIGEN_WORLD_VERSION << '.' << EIGEN_MAJOR_VERSION << '.' << EIGEN_MINOR_VERSION << std::endl;
  Problem problem;
  for (std::string command; std::cin >> command; std::cout << std::endl) {
    if (command == "load") {
      Load(problem);
    } else if (size_t calls; command == "time" && std::cin >> calls) {
      std::cout << Run(problem, calls).seconds;
    } else {
      std::cout << Run(problem, 1).result;
    }
  }
}
