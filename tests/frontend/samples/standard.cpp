// Templates of libc++ that reach the C library only when they are instantiated.
#include <cassert>
#include <cmath>
#include <filesystem>
#include <format>
#include <fstream>
#include <future>
#include <iomanip>
#include <iostream>
#include <random>
#include <regex>

int main(int, char** arguments) {
  std::ifstream file(std::filesystem::path(arguments[1]) / "model.onnx", std::ios::binary);
  std::string text{std::istreambuf_iterator<char>(file), {}};
  assert(std::regex_match(text, std::regex("[a-z]+")));
  std::mt19937 random{std::random_device{}()};
  double number = std::normal_distribution<>{}(random) + std::binomial_distribution<>{}(random);
  auto later = std::async([&] { return std::pow(number, 2) + std::abs(-1.f) + sqrt(2) + std::sqrtf(M_PI) + isnan(number); });
  later.wait_for(std::chrono::seconds(1));
  std::time_t now = std::time(nullptr);
  std::cin >> number;
  std::wcout << std::put_time(std::localtime(&now), L"%F") << number << std::format(L"{}", later.get());
  return std::strchr(text.c_str(), 'a') ? EXIT_SUCCESS : errno;
}
