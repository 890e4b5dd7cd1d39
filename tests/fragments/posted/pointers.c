while (n-- > 0 && *src != '\0')
  *dst++ = toupper(*src++);
