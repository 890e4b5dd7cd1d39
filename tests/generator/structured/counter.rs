//! Draws a loop's counter, and runs it on every input to learn that it ends and whether it wraps.

use fastrand::Rng;

/// The loop goes on while the counter stands in this relation to the bound.
pub const PREDICATES: [&str; 10] =
    ["ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge", "ne", "eq"];

/// A counter within this distance of zero may index the arrays.
const REACH: i128 = 24;
/// Stands for the address of an array. No pointer counter comes near the ends of its type.
const SOME_ADDRESS: i128 = 1 << 32;

/// `constant + factor * input`, where the input is below 8.
#[derive(Clone, Copy)]
pub struct Term {
    pub constant: i128,
    pub factor: i128,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Test {
    Top,
    /// At the bottom, on the value for the next iteration.
    Next,
    /// At the bottom, on the value that this iteration had.
    Current,
}

/// A pointer counts in elements. The bound's input is `a`, and that of the start and step is `b`.
#[derive(Clone)]
pub struct Counter {
    pub ty: &'static str,
    pub start: Term,
    pub step: Term,
    pub bound: Term,
    pub predicate: &'static str,
    pub test: Test,
    /// Whether it moves by `sub`.
    pub subtracts: bool,
}

/// What holds of a counter on all inputs.
#[derive(Clone, Default)]
pub struct Behaviour {
    pub most_trips: u32,
    pub wraps_signed: bool,
    pub wraps_unsigned: bool,
    pub is_far_from_zero: bool,
    pub is_ever_negative: bool,
}

impl Counter {
    /// A counter that makes at most `limit` trips.
    pub fn new(rng: &mut Rng, limit: u32) -> (Self, Behaviour) {
        let ty = rng.choice(["i8", "i8", "i32", "i32", "i64", "ptr"]).unwrap();
        // Chosen first, or the predicates that end most easily would crowd out the others.
        let usable =
            PREDICATES.iter().filter(|predicate| ty != "ptr" || !predicate.starts_with('s'));
        let predicate = *rng.choice(Vec::from_iter(usable)).unwrap();
        let (is_constant, least) = (rng.u8(..4) == 0, if predicate == "eq" { 1 } else { 3 });
        let least = if rng.u8(..10) == 0 { 0 } else { least };
        // `unroll<full>` makes a copy for each trip.
        let limit = if is_constant { limit.min(12) } else { limit };
        loop {
            let counter = Self::draw(rng, ty, predicate, is_constant);
            if let Some(behaviour) = counter.run(limit)
                && behaviour.most_trips >= least
                && !(ty == "ptr" && behaviour.is_far_from_zero)
            {
                return (counter, behaviour);
            }
        }
    }

    fn draw(rng: &mut Rng, ty: &'static str, predicate: &'static str, is_constant: bool) -> Self {
        let origin = match rng.u8(..6) {
            _ if ty == "ptr" => rng.i128(-4..12),
            0 => (1 << (width(ty) - 1)) + rng.i128(-14..14),
            1 => rng.i128(-14..14),
            2 => rng.i128(8..20),
            _ => 0,
        };
        let strides = [1, 1, 1, 1, 2, 2, 3, 4, 7, 37, 100];
        let direction = rng.choice([1, -1]).unwrap();
        let stride = direction * rng.choice(strides).unwrap();
        let mut symbolic = |odds, factor| i128::from(!is_constant && rng.u8(..odds) == 0) * factor;
        let factors = [symbolic(3, 1), symbolic(6, direction), symbolic(2, stride - direction)];
        let is_bound_known = is_constant || factors[0] != 0 && rng.bool();
        Self {
            ty,
            start: Term { constant: origin, factor: factors[0] },
            step: Term { constant: stride, factor: factors[1] },
            bound: Term {
                constant: origin + direction * rng.i128(-2..if is_bound_known { 12 } else { 4 }),
                factor: if is_bound_known { 0 } else { direction + factors[2] },
            },
            predicate,
            test: rng
                .choice([Test::Top, Test::Top, Test::Next, Test::Next, Test::Current])
                .unwrap(),
            subtracts: ty != "ptr" && direction < 0 && rng.bool(),
        }
    }

    fn unsigned(&self, number: i128) -> i128 {
        number & ((1 << width(self.ty)) - 1)
    }

    pub fn signed(&self, number: i128) -> i128 {
        number << (128 - width(self.ty)) >> (128 - width(self.ty))
    }

    fn holds(&self, value: i128, bound: i128) -> bool {
        let base = if self.ty == "ptr" { SOME_ADDRESS } else { 0 };
        let view = if self.predicate.starts_with('s') { Self::signed } else { Self::unsigned };
        let order = view(self, base + value).cmp(&view(self, base + bound));
        match self.predicate.trim_start_matches(['s', 'u']) {
            "lt" => order.is_lt(),
            "le" => order.is_le(),
            "gt" => order.is_gt(),
            "ge" => order.is_ge(),
            "eq" => order.is_eq(),
            _ => order.is_ne(),
        }
    }

    fn run(&self, limit: u32) -> Option<Behaviour> {
        let mut seen = Behaviour::default();
        for (a, b) in (0..64).map(|pair| (pair / 8, pair % 8)) {
            let at = |term: Term, input: i128| term.constant + term.factor * input;
            let (mut value, step, bound) = (at(self.start, b), at(self.step, b), at(self.bound, a));
            let mut trips = 0;
            loop {
                seen.is_far_from_zero |= self.signed(value).abs() > REACH;
                seen.is_ever_negative |= self.signed(value) < 0;
                let holds = self.holds(value, bound);
                if !holds && (self.test == Test::Top || self.test == Test::Next && trips > 0) {
                    break;
                }
                trips = Some(trips + 1).filter(|&count| count <= limit)?;
                // The last step may then overflow into poison, which nothing uses.
                if !holds && self.test == Test::Current {
                    break;
                }
                let wraps = |view: fn(&Self, i128) -> i128| {
                    let step = if self.subtracts { -view(self, -step) } else { view(self, step) };
                    view(self, value) + step != view(self, value + step)
                };
                seen.wraps_signed |= wraps(Self::signed);
                seen.wraps_unsigned |= wraps(Self::unsigned);
                value += step;
            }
            seen.most_trips = seen.most_trips.max(trips);
        }
        Some(seen)
    }
}

fn width(ty: &str) -> u32 {
    ty[1..].parse().unwrap_or(64)
}
