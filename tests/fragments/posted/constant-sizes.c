double grid[ROWS][COLS];

void clear(int kind) {
  for (int r = 0; r < ROWS; r++)
    switch (kind) {
    case LEFT: grid[r][0] = 0; break;
    case RIGHT: grid[r][COLS - 1] = 0; break;
    }
}
