// The source of ../clang_cpp.ll.

#include <algorithm>
#include <span>
#include <vector>

void observe(int);

struct Guard {
    ~Guard();
};

struct Node {
    Node *next;
    int value;
};

extern "C" {

void range_for(std::vector<int> &v) {
    for (int &x : v)
        x *= 3;
}

void mirror(std::span<int> s) {
    for (std::size_t i = 0; i < s.size() / 2; i++)
        std::swap(s[i], s[s.size() - 1 - i]);
}

void band(int (&a)[64][64], int n) {
    for (int i = 0; i < n; i++)
        for (int j = std::max(i - 2, 0); j < std::min(i + 3, n); j++)
            a[i][j] += 1;
}

void may_throw(int n) {
    Guard guard;
    for (int i = n; i > 0; i -= 2)
        observe(i);
}

int list_sum(const Node *node) {
    int sum = 0;
    for (; node; node = node->next)
        sum += node->value;
    return sum;
}
}
