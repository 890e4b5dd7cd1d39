//! What must not be guessed stays an error, at its place in what the user wrote.

use crate::c::errors::check_errors;

#[test]
fn a_slip_gets_its_suggestion() {
    check_errors(
        "invalid-c",
        &[
            ("int count = 0;\nfor (i = 0; i < n; i++)\n  «conut»++;", "did you mean `count`?"),
            ("1  int total = 0;\n2  x = a − “b”[0];\n3  «totl» += x;", "did you mean `total`?"),
            ("int f(int sum) { return «summ»; }", "did you mean `sum`?"),
            ("f(length) { return «Length»; }", "did you mean `length`?"),
            ("#define WIDTH 8\nx = «WIDHT»;", "did you mean `WIDTH`?"),
            ("«pritnf»(\"\");", "did you mean `printf`?"),
            ("«vist»(1);\nvoid visit(int x) {}", "did you mean `visit`?"),
            ("for (int i = 0; i < n; i++) {}\na[«i»] = 1;", "declare it above"),
            ("int f(void) { return «late»; }\nint late;", "declare it above"),
        ],
    );
}

#[test]
fn other_faults_keep_their_places() {
    check_errors(
        "syntax",
        &[
            ("1 for (;;) «{»\n2   x = 1;", "not closed"),
            ("x = 1;\n«}»", "closes nothing"),
            ("int i;\nx = 1;\ny = «2»", "expected `;`"),
            ("«whlie» (n) { n--; }", "did you mean `while`?"),
            ("«Node» *p = head;", "add a `typedef`"),
            ("x = stack[«–»top];", "`-` or `--`"),
        ],
    );
    check_errors(
        "invalid-c",
        &[
            ("double d = 1;\nstruct s { int a; };\nx = d «%» 2;", "`double` and `int`"),
            ("int a[2] = {1, 2, «3»};\na[0] = n;", "no room"),
            ("f(a) int a, «b»; {}", "not among the parameters"),
            ("x = 1;\n«break;»", "in a loop"),
        ],
    );
    check_errors("other-language", &[("«for (;;) cout << x;»", "C++")]);
}

#[test]
fn what_an_unknown_header_may_hold_is_not_guessed() {
    check_errors(
        "unsupported-c",
        &[
            ("#include <unistd.h>\nvoid f(void) { «usleep»(1); }", "may come from `<unistd.h>`"),
            ("#include <fcntl.h>\nx = «O_RDONLY»;", "`<fcntl.h>`"),
            ("#include <errno.h>\nx = «errno»;", "`<errno.h>`"),
            ("#include <pthread.h>\n«pthread_t» thread;", "`<pthread.h>`"),
            (
                "#include <sys/time.h>\nlong f(«struct timeval» *t) { return t->tv_sec; }",
                "`<sys/time.h>`",
            ),
            ("#include \"sizes.h\"\nvoid f(int *a) { a[0] = «n»; }", "`\"sizes.h\"`"),
            ("#include \"config.h\"\n#ifdef «FAST»\n#endif\n", "`\"config.h\"`"),
            ("x = «HUGE_VAL»;", "outside the C"),
        ],
    );
}
