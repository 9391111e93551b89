// RUN: -T lib_6_6 -Fo /dev/null
// A `;` on the line of its header. A loop needs a block or a more indented statement after it.
#define LOG(text)
#define KEEP(statement) statement

void reported(int n) {
  if (n);
  switch (n);
  while (n--);
    n += 2;
  for (; n; n--);
  { n += 2; }
}

void passed(int n) {
  if (n) LOG("set");
  if (n); else n++;
  while (n--);
  n += 2;
  while (n--);
  KEEP(n += 2);
  while (n--)
    ;
  { n += 2; }
  [loop] for (; n; n--);
  { n += 2; }
  switch (n) { case 0: while (n--); { n += 2; } }
#line 100
  if (n);
}
