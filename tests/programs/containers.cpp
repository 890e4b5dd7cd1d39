// Loops from the standard library's templates, inlined among destructors and landing pads.

#include <algorithm>
#include <cstdio>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

static std::vector<std::string> words(int n) {
  std::vector<std::string> list;
  for (int i = 0; i < n; i++) list.push_back(std::string(i % 19, 'a' + i % 7) + std::to_string(i * 37 % 11));
  return list;
}

static size_t count(const std::vector<std::string> &list) {
  std::map<size_t, int> lengths;
  size_t hash = 0;
  for (size_t i = 0; i < list.size() + 2; i++) {
    try {
      lengths[list.at(i).size()]++;
    } catch (const std::out_of_range &) {
      hash += i;
    }
  }
  for (auto [length, times] : lengths) hash = hash * 31 + length * times;
  return hash;
}

int main() {
  for (int n = 0; n < 40; n++) {
    auto list = words(n);
    std::sort(list.begin(), list.end());
    std::printf("%zu %s\n", count(list), n ? list[n / 2].c_str() : "");
  }
}
