// Pointers, arrays, structs and initializers.
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct node { struct node *next; long value; } Node;
typedef struct { char tag; double weight; short pair[2]; bool seen; } Item;
struct box { Item items[2]; const char *name; };
typedef int Row[3];

int grid[2][3] = {{1, 2}, {4}}, flat[][2] = {1, 2, 3, 4, 5}, zeros[1000], tentative;
int tentative = 9, sparse[] = {[4] = 7, 8, [1] = 2};
int *inside = &grid[1][1] - 1, *none = NULL;
const char *words[] = {"a\tb", "c" "d", 0}, exact[3] = "xyz", padded[6] = {"hi"};
static struct box shelf = {.name = "top", .items[1] = {'q', 1.5, .pair = {3}, true}, .items[0].pair[1] = 6};
Node ring = {&ring, 3}, *last = &(Node){0, 11};
extern int later[];
bool flags[3] = {0, 5};

static Item heavier(Item a, Item b) { a.tag++; return a.weight > b.weight ? a : b; }
static int twice(int x) { return 2 * x; }
static int next_id(void) { static int id = 40; return id++; }
int (*table[])(int) = {twice, abs};

static void multiply(int n, int m, double a[restrict n][m], double b[][n], double (*c)[n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      c[i][j] = 0;
      for (int k = 0; k < m; k++) c[i][j] += a[i][k] * b[k][j];
    }
  printf("%zu %zu %td\n", sizeof a[0], sizeof(*c), &a[2] - a);
}

static long corner(int n, int m, long cube[n][2][m]) { return cube[n - 1][1][m - 1] + **cube[1]; }

int main(void) {
  Row *row = grid;
  printf("%d %d %d %d %d\n", row[1][0], *inside, 1[*grid], flat[2][1], later[1] + tentative + !none);
  printf("%zu %zu %zu %zu\n", sizeof flat, sizeof sparse, sizeof(struct box), offsetof(Item, seen));
  printf("%s %s %.3s %s %d %d\n", words[0], words[1], exact, padded, sparse[5], flags[1] + zeros[999]);
  printf("%s %c %d %d %ld\n", shelf.name, shelf.items[1].tag, shelf.items->pair[1], shelf.items[1].seen, ring.next->next->value + last->value);

  Item light = {'a', 0.5}, both[] = {light, {'z', 2, {1, 2}}, 'm', 3.5, 4, 5, 1}, copy;
  copy = both[0] = heavier(both[1], light);
  printf("%c %c %d %d %zu\n", copy.tag, both[1].tag, heavier(light, both[2]).pair[1], light.pair[1], sizeof both / sizeof *both);
  light = (Item){.seen = 2};
  printf("%d %d %d\n", light.seen, light.tag, ((int[]){5, 6, 7})[2]);

  Node *list = NULL;
  for (int i = 0; i < 4; i++) {
    Node *fresh = malloc(sizeof *fresh);
    *fresh = (Node){list, i * i};
    list = fresh;
  }
  for (Node **link = &list; *link; link = &(*link)->next) printf("%ld ", (*link)->value);

  char text[] = "loops", *end = text;
  while (*end) end++;
  for (char *start = text; start < --end; start++) { char kept = *start; *start = *end; *end = kept; }
  unsigned word = 0x01020304, back = 1;
  printf("%s %d %c\n", text, *(unsigned char *)&word, *(end - back));
  printf("%d %d %d", table[0](4), (*table[1])(-3), next_id());
  printf(" %d\n", next_id());

  int n = 2;
  double a[2][3] = {1, 2, 3, 4, 5, 6}, b[3][2] = {{1, 0}, {0, 1}, {2, 2}}, c[n][n];
  long cube[2][2][3] = {[1] = {{5}, {0, 0, 9}}};
  multiply(n, 3, a, b, c);
  volatile int seen = 1;
  bool done = false, *flag = &done;
  *flag = seen++;
  printf("%g %g %zu %ld %d\n", c[0][1], c[1][0], sizeof c, corner(2, 3, cube), done + seen);
}

int later[2] = {0, 100};
