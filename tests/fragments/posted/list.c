for (p = head; p != NULL; p = p->next)
  total += p->weight * 0.5;
