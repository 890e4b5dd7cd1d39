 8: int first[] = {
 9:   1, 2,
10:   3 };
11:
12: for (int i = 0; i ≤ 2; i++) // i−1
13:   acc = acc × 3 + first[i];
