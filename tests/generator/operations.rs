//! Programs that print the result of every operation on every combination of edge values.

use std::collections::BTreeSet;

/// Odd widths find missing masks, and those around 64 find arithmetic done in too few bits.
const WIDTHS: [u32; 9] = [1, 7, 8, 16, 32, 33, 64, 65, 128];

const PRINTING: &str = r#"
@number = private constant [11 x i8] c" %llx:%llx\00"
@text = private constant [5 x i8] c"%s |\00"
declare i32 @printf(ptr, ...)
declare i32 @putchar(i32)

define void @show(i128 %value) {
  %shifted = lshr i128 %value, 64
  %high = trunc i128 %shifted to i64
  %low = trunc i128 %value to i64
  call i32 (ptr, ...) @printf(ptr @number, i64 %high, i64 %low)
  ret void
}
"#;

/// The operations on one type. A line of output is an operation, `|`, its operands and its result.
pub struct Table {
    /// The operands' type.
    pub ty: String,
    /// How many operations there are.
    pub operations: usize,
    /// As intrinsics spell the type.
    suffix: String,
    values: Vec<String>,
    declarations: BTreeSet<String>,
    functions: String,
}

/// One table for each type.
pub fn tables() -> Vec<Table> {
    let floats = ["float", "double"].map(float_table);
    WIDTHS.map(integer_table).into_iter().chain(floats).chain([vector_table()]).collect()
}

impl Table {
    fn new(ty: &str, suffix: &str, values: Vec<String>) -> Self {
        let (declarations, functions) = Default::default();
        Self {
            ty: ty.into(),
            operations: 0,
            suffix: suffix.into(),
            values,
            declarations,
            functions,
        }
    }

    /// The whole program.
    pub fn module(&self) -> String {
        let Self { ty, functions, .. } = self;
        let values =
            Vec::from_iter(self.values.iter().map(|value| format!("{ty} {value}"))).join(", ");
        let values = format!("@values = global [{} x {ty}] [{values}]", self.values.len());
        let declarations: String = self.declarations.iter().map(String::as_str).collect();
        let calls: String =
            (0..self.operations).map(|index| format!("call void @op{index}()\n")).collect();
        let main = format!("define i32 @main() {{\n{calls}ret i32 0\n}}");
        format!("{values}\n{PRINTING}{declarations}{functions}{main}\n")
    }

    /// `code` computes `%r` from `%a`, `%b` and `%c`, where `guard` sets `%ok`. Both spell the
    /// operands' type as `$`. Operands come from memory, so that LLVM folds nothing.
    fn guarded(&mut self, arity: usize, result: &str, guard: &str, code: &str) {
        let (index, size, ty) = (self.operations, self.values.len(), &self.ty);
        let [guard, code] = [guard, code].map(|template| template.replace('$', ty));
        let (mut loads, mut shows) = (String::new(), String::new());
        for (place, name) in ["%a", "%b", "%c"].into_iter().take(arity).enumerate() {
            loads += &format!(
                "{name}.rest = udiv i32 %i, {}
                {name}.index = urem i32 {name}.rest, {size}
                {name}.address = getelementptr {ty}, ptr @values, i32 {name}.index
                {name} = load {ty}, ptr {name}.address\n",
                size.pow(place as u32)
            );
            shows += &show(name, ty);
        }
        let label = code.replace('\n', "; ");
        self.functions += &format!(
            r#"@label{index} = private constant [{} x i8] c"{label}\00"
            define void @op{index}() {{
            entry:
              br label %loop
            loop:
              %i = phi i32 [ 0, %entry ], [ %next, %latch ]
              {loads}{guard}
              br i1 %ok, label %defined, label %latch
            defined:
              {code}
              call i32 (ptr, ...) @printf(ptr @text, ptr @label{index})
              {shows}{}
              call i32 @putchar(i32 10)
              br label %latch
            latch:
              %next = add i32 %i, 1
              %more = icmp ult i32 %next, {}
              br i1 %more, label %loop, label %done
            done:
              ret void
            }}
            "#,
            label.len() + 1,
            show("%r", &result.replace('$', ty)),
            size.pow(arity as u32),
        );
        self.operations += 1;
    }

    fn add(&mut self, arity: usize, result: &str, code: &str) {
        self.guarded(arity, result, "%ok = or i1 true, true", code);
    }

    fn cast(&mut self, opcode: &str, to: &str) {
        self.add(1, to, &format!("%r = {opcode} $ %a to {to}"));
    }

    /// Declares an intrinsic and spells a call of it.
    fn call(&mut self, result: &str, name: &str, arguments: &[&str]) -> String {
        let callee = format!("{result} @llvm.{name}.{}", self.suffix);
        let types =
            Vec::from_iter(arguments.iter().map(|argument| argument.split(' ').next().unwrap()));
        let declaration = format!("declare {callee}({})\n", types.join(", "));
        self.declarations.insert(declaration.replace('$', &self.ty));
        format!("call {callee}({})", arguments.join(", "))
    }

    fn intrinsics(&mut self, names: &str, arity: usize, flags: &[&str]) {
        for name in names.split(' ') {
            let call = self.call("$", name, &[&["$ %a", "$ %b", "$ %c"][..arity], flags].concat());
            self.add(arity, "$", &format!("%r = {call}"));
        }
    }

    fn binary(&mut self, opcodes: &str) {
        opcodes.split(' ').for_each(|opcode| self.add(2, "$", &format!("%r = {opcode} $ %a, %b")));
    }

    /// What integers and their vectors share, and no operand makes undefined.
    fn total_integer_operations(&mut self, condition: &str) {
        self.binary("add sub mul and or xor");
        for predicate in "eq ne ult ule ugt uge slt sle sgt sge".split(' ') {
            self.add(2, condition, &format!("%r = icmp {predicate} $ %a, %b"));
        }
        self.add(
            2,
            "$",
            &format!("%t = icmp slt $ %a, %b\n%r = select {condition} %t, $ %b, $ %a"),
        );
        self.add(1, "$", "%r = freeze $ %a");
        self.intrinsics("smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat", 2, &[]);
        self.intrinsics("abs ctlz cttz", 1, &["i1 false"]);
        self.intrinsics("ctpop", 1, &[]);
        self.intrinsics("fshl fshr", 3, &[]);
    }
}

/// Prints the bits of a value. All NaNs print alike, since LLVM leaves their bits open.
fn show(name: &str, ty: &str) -> String {
    let scalar_bits = |ty: &str| match ty {
        "float" => 32,
        "double" => 64,
        _ => ty[1..].parse::<u32>().unwrap(),
    };
    let bits = match ty.trim_matches(['<', '>']).split_once(" x ") {
        Some((lanes, element)) => lanes.parse::<u32>().unwrap() * scalar_bits(element),
        None => scalar_bits(ty),
    };
    let as_integer = match ty {
        "float" | "double" => format!(
            "{name}.raw = bitcast {ty} {name} to i{bits}
            {name}.nan = fcmp uno {ty} {name}, 0.0
            {name}.bits = select i1 {name}.nan, i{bits} -1, i{bits} {name}.raw"
        ),
        _ => format!("{name}.bits = bitcast {ty} {name} to i{bits}"),
    };
    let widen = if bits == 128 { "bitcast" } else { "zext" };
    format!(
        "{as_integer}
        {name}.wide = {widen} i{bits} {name}.bits to i128
        call void @show(i128 {name}.wide)\n"
    )
}

fn integer_table(width: u32) -> Table {
    let (ty, min, bits) = (&format!("i{width}"), i128::MIN >> (128 - width), i128::from(width));
    let pattern = 0x1234_5678_9abc_def1_0fed_cba9_8765_4b5d;
    let edges = [0, 1, 2, -1, -3, bits - 1, bits, min, min + 1, !min, 1 << (width / 2), pattern];
    let edges = BTreeSet::from(edges.map(|edge| edge << (128 - width) >> (128 - width)));
    let mut table = Table::new(ty, ty, edges.iter().map(i128::to_string).collect());
    table.total_integer_operations("i1");
    let shiftable = format!("%ok = icmp ule $ %b, {}", width - 1);
    let signed_divisible = format!(
        "%zero = icmp eq $ %b, 0
        %least = icmp eq $ %a, {min}
        %negates = icmp eq $ %b, -1
        %overflows = and i1 %least, %negates
        %bad = or i1 %zero, %overflows
        %ok = xor i1 %bad, true"
    );
    let mut partial = vec![("shl lshr ashr", &*shiftable), ("udiv urem", "%ok = icmp ne $ %b, 0")];
    partial.push(("sdiv srem", &signed_divisible));
    for (opcodes, guard) in partial {
        for opcode in opcodes.split(' ') {
            table.guarded(2, "$", guard, &format!("%r = {opcode} $ %a, %b"));
        }
    }
    for name in ["sadd", "uadd", "ssub", "usub", "smul", "umul"] {
        let call = table.call("{ $, i1 }", &format!("{name}.with.overflow"), &["$ %a", "$ %b"]);
        for (field, result) in ["$", "i1"].into_iter().enumerate() {
            table.add(
                2,
                result,
                &format!("%t = {call}\n%r = extractvalue {{ $, i1 }} %t, {field}"),
            );
        }
    }
    for name in ["sshl.sat", "ushl.sat"] {
        let call = table.call("$", name, &["$ %a", "$ %b"]);
        table.guarded(2, "$", &shiftable, &format!("%r = {call}"));
    }
    table.intrinsics("expect", 1, &["$ 0"]);
    if width.is_multiple_of(16) {
        table.intrinsics("bswap", 1, &[]);
    }
    for other in WIDTHS {
        let casts: &[&str] = if other < width { &["trunc"] } else { &["zext", "sext"] };
        casts
            .iter()
            .filter(|_| other != width)
            .for_each(|opcode| table.cast(opcode, &format!("i{other}")));
    }
    for float in ["float", "double"] {
        table.cast("sitofp", float);
        table.cast("uitofp", float);
    }
    table.add(1, "$", "%t = inttoptr $ %a to ptr\n%r = ptrtoint ptr %t to $");
    table
}

fn float_table(ty: &str) -> Table {
    let is_single = ty == "float";
    let spell = |value: f64| {
        format!("0x{:016X}", if is_single { f64::from(value as f32) } else { value }.to_bits())
    };
    let extremes = match is_single {
        true => [f32::MAX, f32::from_bits(1), 1.0 + f32::EPSILON].map(f64::from),
        false => [f64::MAX, f64::from_bits(1), 1.0 + f64::EPSILON],
    };
    let ordinary = [0.0, -0.0, 1.0, -1.5, 0.1, -0.9, 255.5, -2147483648.0, 1e19];
    let special = [f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
    let values = ordinary.into_iter().chain(extremes).chain(special).map(spell).collect();
    let mut table = Table::new(ty, if is_single { "f32" } else { "f64" }, values);
    table.binary("fadd fsub fmul fdiv frem");
    table.add(1, "$", "%r = fneg $ %a");
    for predicate in "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true".split(' ')
    {
        table.add(2, "i1", &format!("%r = fcmp {predicate} $ %a, %b"));
    }
    table.intrinsics("fabs sqrt", 1, &[]);
    table.intrinsics("fma", 3, &[]);
    // `fmuladd` may round once or twice, so it is asked only where both agree.
    let [fused, either] =
        ["fma", "fmuladd"].map(|name| table.call("$", name, &["$ %a", "$ %b", "$ %c"]));
    let agree = format!(
        "%once = {fused}
        %product = fmul $ %a, %b
        %twice = fadd $ %product, %c
        %equal = fcmp oeq $ %once, %twice
        %unsigned = fcmp one $ %once, 0.0
        %ok = and i1 %equal, %unsigned"
    );
    table.guarded(3, "$", &agree, &format!("%r = {either}"));
    let (resize, other) = if is_single { ("fpext", "double") } else { ("fptrunc", "float") };
    table.cast(resize, other);
    for width in WIDTHS {
        let half = 2f64.powi(width as i32 - 1);
        for (opcode, above, low, high) in
            [("fptosi", "oge", -half, half), ("fptoui", "ogt", -1.0, 2.0 * half)]
        {
            let [low, high] = [low, high].map(spell);
            let fits = format!(
                "%above = fcmp {above} $ %a, {low}
                %below = fcmp olt $ %a, {high}
                %ok = and i1 %above, %below"
            );
            table.guarded(
                1,
                &format!("i{width}"),
                &fits,
                &format!("%r = {opcode} $ %a to i{width}"),
            );
        }
    }
    table
}

fn vector_table() -> Table {
    let lanes = [[0, 1, -1, 2], [32767, -32768, 15, 16], [-3, 4660, -32768, 255], [7, 7, -1, 9]];
    let spell =
        |lanes: [i16; 4]| format!("<{}>", lanes.map(|lane| format!("i16 {lane}")).join(", "));
    let mut table = Table::new("<4 x i16>", "v4i16", lanes.map(spell).into());
    table.total_integer_operations("<4 x i1>");
    table.intrinsics("bswap", 1, &[]);
    for opcode in ["shl", "lshr", "ashr", "udiv", "sdiv", "urem", "srem"] {
        table.add(1, "$", &format!("%r = {opcode} $ %a, {}", spell([1, 15, 3, 8])));
    }
    for name in "add mul and or xor smin smax umin umax".split(' ') {
        let call = table.call("i16", &format!("vector.reduce.{name}"), &["$ %a"]);
        table.add(1, "i16", &format!("%r = {call}"));
    }
    table.add(2, "<2 x i16>", "%r = shufflevector $ %a, $ %b, <2 x i32> <i32 6, i32 1>");
    table.add(2, "$", "%t = extractelement $ %a, i32 3\n%r = insertelement $ %b, i16 %t, i64 1");
    table.add(1, "<4 x float>", "%t = sitofp $ %a to <4 x float>\n%r = fmul <4 x float> %t, %t");
    table.cast("trunc", "<4 x i8>");
    table.cast("zext", "<4 x i32>");
    table.cast("sext", "<4 x i32>");
    table.cast("bitcast", "<2 x i32>");
    table
}
