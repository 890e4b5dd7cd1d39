again: x = x * 3 % 7;
if (x != 1) goto again;
