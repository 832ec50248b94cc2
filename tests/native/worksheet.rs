//! The worksheet's numbers against a plain f64 definition, and its reading, marking, hiding and seeds.

use std::collections::BTreeSet;

use attention_atlas::base::error::Code;
use attention_atlas::data::worksheet::Quantity::{self, *};
use attention_atlas::data::worksheet::{
    Answers, Cell, Exercise, Grid, Grids, Inputs, Mark, ProblemSize, Sheet, Shown, Slip, Step, example, latex, numbers,
    pytorch, seeded,
};
use attention_atlas::state::{Link, Slide};

type Rows = Vec<Vec<f64>>;

fn transpose(matrix: &Rows) -> Rows {
    (0..matrix[0].len()).map(|column| matrix.iter().map(|row| row[column]).collect()).collect()
}

fn matmul(left: &Rows, right: &Rows) -> Rows {
    let columns = transpose(right);
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum();
    left.iter().map(|row| columns.iter().map(|column| dot(row, column)).collect()).collect()
}

fn map(matrix: &Rows, change: impl Fn(usize, usize, f64) -> f64) -> Rows {
    let row = |(i, row): (usize, &Vec<f64>)| row.iter().enumerate().map(|(j, &value)| change(i, j, value)).collect();
    matrix.iter().enumerate().map(row).collect()
}

/// Each weight is 1 / Σ exp(other − own), which needs no maximum and is not how the worksheet computes it.
fn softmax(scores: &Rows) -> Rows {
    let weight = |i: usize, own: f64| 1.0 / scores[i].iter().map(|other| (other - own).exp()).sum::<f64>();
    map(scores, |i, _, own| if own == f64::NEG_INFINITY { 0.0 } else { weight(i, own) })
}

fn causal(scores: &Rows) -> Rows {
    let offset = scores[0].len() - scores.len();
    map(scores, |i, j, score| if j > i + offset { f64::NEG_INFINITY } else { score })
}

fn rows_of(grid: &Grid) -> Rows {
    grid.rows.iter().map(|row| row.iter().map(|text| text.parse().unwrap()).collect()).collect()
}

fn inputs(matrices: &[(Quantity, &str)], heads: usize, is_causal: bool) -> Inputs {
    Inputs { grids: matrices.iter().map(|&(quantity, text)| (quantity, Grid::parse(text))).collect(), heads, is_causal }
}

fn only_needed(mut grids: Grids, is_from_x: bool, heads: usize, is_causal: bool) -> Inputs {
    grids.retain(|quantity, _| Inputs::needed(is_from_x, heads).contains(quantity));
    Inputs { grids, heads, is_causal }
}

/// Compares every step with the definition, and returns whether the scores were shifted.
fn check(inputs: &Inputs) -> bool {
    let solution = inputs.solve().unwrap();
    let expect = |quantity: Quantity, head: usize, expected: &Rows| {
        let found = solution.matrix(quantity.of_head(head));
        assert_eq!([found.rows, found.columns], [expected.len(), expected[0].len()], "{quantity:?}");
        for (found, expected) in found.data.iter().zip(expected.concat()) {
            let is_close = *found == expected || (found - expected).abs() <= 1e-11 * expected.abs().max(1.0);
            assert!(is_close, "{quantity:?}: {found} is not {expected} in {inputs:?}");
        }
    };
    let given = |quantity| rows_of(&inputs.grids[&quantity]);
    let [q, k, v] = [(Q, Wq), (K, Wk), (V, Wv)].map(|(quantity, weights)| {
        let matrix = if inputs.grids.contains_key(&X) { matmul(&given(X), &given(weights)) } else { given(quantity) };
        expect(quantity, 0, &matrix);
        matrix
    });
    let mut concat: Rows = vec![Vec::new(); q.len()];
    let mut all_weights = Vec::new();
    for head in 0..inputs.heads {
        let part = |matrix: &Rows| -> Rows {
            matrix.iter().map(|row| row.chunks(row.len() / inputs.heads).nth(head).unwrap().to_vec()).collect()
        };
        let scores = matmul(&part(&q), &transpose(&part(&k)));
        expect(Scores, head, &scores);
        let mut scores = map(&scores, |_, _, score| score / (part(&q)[0].len() as f64).sqrt());
        expect(Scaled, head, &scores);
        if inputs.is_causal {
            scores = causal(&scores);
            expect(Masked, head, &scores);
        }
        let weights = softmax(&scores);
        if solution.problem.is_shifted {
            scores = map(&scores, |i, _, score| score - scores[i].iter().copied().fold(f64::MIN, f64::max));
            expect(Shifted, head, &scores);
        }
        let exponentials = map(&scores, |_, _, score| score.exp());
        expect(Exponentials, head, &exponentials);
        expect(Sums, head, &exponentials.iter().map(|row| vec![row.iter().sum()]).collect());
        expect(Weights, head, &weights);
        let output = matmul(&weights, &part(&v));
        expect(Output, head, &output);
        concat.iter_mut().zip(output).for_each(|(row, more)| row.extend(more));
        all_weights.extend(weights.concat());
    }
    if inputs.heads > 1 {
        expect(Concat, 0, &concat);
        concat = matmul(&concat, &given(Wo));
        expect(Projected, 0, &concat);
    }
    for (tensor, expected) in [(solution.weights(), all_weights), (solution.output(), concat.concat())] {
        assert_eq!(tensor.data().len(), expected.len());
        let is_close =
            |(&found, expected): (&f32, f64)| (f64::from(found) - expected).abs() <= 1e-6 * expected.abs().max(1.0);
        assert!(tensor.data().iter().zip(expected).all(is_close));
    }
    solution.problem.is_shifted
}

#[test]
fn every_step_matches_the_definition() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut shifted = 0;
    for case in 0..400 {
        let heads = 1 + case % 2;
        let is_causal = case / 2 % 2 == 1;
        let [keys, width, out] = [(); 3].map(|()| random.usize(1..=8));
        let queries = random.usize(1..=if is_causal { keys } else { 8 });
        let [d, dv] = [(); 2].map(|()| heads * random.usize(1..=8 / heads));
        let mut shapes = match case / 4 % 2 {
            0 => vec![(Q, queries, d), (K, keys, d), (V, keys, dv)],
            _ => vec![(X, keys, width), (Wq, width, d), (Wk, width, d), (Wv, width, dv)],
        };
        shapes.extend((heads > 1).then_some((Wo, dv, out)));
        let spread = if case / 8 % 2 == 0 { 1.0 } else { 6.0 };
        let mut grid = |rows, columns| {
            let mut row = |_| (0..columns).map(|_| format!("{:.3}", spread * (2.0 * random.f64() - 1.0))).collect();
            Grid { rows: (0..rows).map(&mut row).collect() }
        };
        let grids = shapes.into_iter().map(|(quantity, rows, columns)| (quantity, grid(rows, columns))).collect();
        shifted += usize::from(check(&Inputs { grids, heads, is_causal }));
    }
    assert!((50..350).contains(&shifted), "{shifted}");
}

#[test]
fn scores_beyond_the_range_of_exp_are_shifted() {
    for q in ["1000000 0; 0 1", "-1000000 -1000000; 0 1"] {
        assert!(check(&inputs(&[(Q, q), (K, "1000000 1; 999999 2"), (V, "1 2; 3 4")], 1, false)));
    }
}

#[test]
fn a_matrix_is_read_as_spreadsheets_and_python_write_it() {
    let forms = [
        "1 -2.5; 3 4",
        "\n\t1, -2.5\n\t3, 4\n",
        "1\t-2,5\r\n3\t4\r\n",
        "[1 -2.5; 3 4];",
        "[[1, -2.5], [3, 4]]",
        "[[ 1.  -2.5]\n [ 3.\n   4. ]]",
        "array([[ 1. , -2.5],\n       [ 3. ,  4. ]], dtype=float32)",
        "tensor([[ 1.0000e+00, -2.5000],\n        [ 3.0000,  4.0000]], grad_fn=<MmBackward0>)",
        "１，−5/2；3，4",
    ];
    for form in forms {
        let read = |row: &Vec<String>| row.iter().map(|text| numbers::parse(text)).collect();
        let found: Vec<Vec<_>> = Grid::parse(form).rows.iter().map(read).collect();
        assert_eq!(found, [[Some(1.0), Some(-2.5)], [Some(3.0), Some(4.0)]], "{form}");
    }
    for gap in ["1,,3", "1\t\t3", "1 _ 3"] {
        assert_eq!(Grid::parse(gap).rows, [["1", "", "3"]]);
    }
    for text in ["", "-", "1e", "inf", "NaN", "1/0", "1 2", "1,500", "0x10"] {
        assert_eq!(numbers::parse(text), None, "{text}");
    }
}

#[test]
fn whatever_is_typed_in_a_cell_survives_a_link() {
    let letters: Vec<char> = "1-. ,;_\"[]\t\n&=#%+猫；".chars().collect();
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..3000 {
        let mut cell = |_| (0..random.usize(0..4)).map(|_| letters[random.usize(..letters.len())]).collect();
        let grid = Grid { rows: [2, 1, 3].map(|length| (0..length).map(&mut cell).collect()).into() };
        assert_eq!(Grid::parse(&grid.to_string()), grid, "{grid}");
    }
}

#[test]
fn a_links_v_is_the_matrix_and_also_its_version() {
    let matrix = |fragment: &str| {
        let link = Link::parse(fragment);
        assert!(link.notices.is_empty(), "{fragment}");
        assert_eq!(Link::parse(&link.fragment()), link);
        assert_eq!(Slide::new(&link, "").link().unwrap(), link);
        link.element_attributes().into_iter().find(|(name, _)| name == "v").map(|(_, value)| value)
    };
    assert_eq!(matrix("#/worksheet?q=1+0&k=1+0&v=2+3").unwrap(), "2 3");
    assert_eq!(matrix("#/worksheet?v=2+3&q=1+0&k=1+0").unwrap(), "2 3");
    assert_eq!(matrix("#/worksheet?v=1&q=1&k=1&v=5").unwrap(), "5");
    assert_eq!(matrix("#/worksheet?v=1&q=1&k=1"), None);
    assert_eq!(matrix("#/worksheet?seed=3&v=1"), None);
    assert_eq!(Link::parse("#/worksheet?v=2&seed=3").notices.len(), 1);
}

#[test]
fn bad_input_names_its_cause() {
    let refusal = |q: &str, v: &str, heads, is_causal| {
        let error = inputs(&[(Q, q), (K, "1 0; 0 1"), (V, v), (Wo, "1 0")], heads, is_causal).solve().unwrap_err();
        (error.code, error.message.key.strip_prefix("error-worksheet-").unwrap().to_owned())
    };
    let two = "1 2; 3 4";
    for (found, code, cause) in [
        (refusal("", two, 1, false), Code::Input, "missing"),
        (refusal("1 2; 3", two, 1, false), Code::Input, "ragged"),
        (refusal("1 _", two, 1, false), Code::Input, "empty"),
        (refusal("1 NaN", two, 1, false), Code::Input, "text"),
        (refusal("1 1e999", two, 1, false), Code::Limit, "huge"),
        (refusal("1 -1000001", two, 1, false), Code::Limit, "huge"),
        (refusal(&"1 2;".repeat(9), two, 1, false), Code::Limit, "size"),
        (refusal(&"1 ".repeat(9), two, 1, false), Code::Limit, "size"),
        (refusal("1 2 3", two, 1, false), Code::Input, "columns"),
        (refusal(two, "1 2", 1, false), Code::Input, "rows"),
        (refusal("1 2; 3 4; 5 6", two, 1, true), Code::Input, "causal"),
        (refusal(two, "1; 2", 2, false), Code::Input, "heads"),
        (refusal(two, two, 2, false), Code::Input, "product"),
    ] {
        assert_eq!(found, (code, cause.to_owned()));
    }
    // Only what depends on a bad cell is left open.
    let half_typed = inputs(&[(Q, "1 -; 0 1"), (K, two), (V, two)], 1, false).solve_around_bad_cells().unwrap();
    assert_eq!(
        half_typed.output().data().iter().map(|value| value.is_nan()).collect::<Vec<_>>(),
        [true, true, false, false]
    );
}

#[test]
fn halves_round_away_from_zero() {
    let written = [0.125, 1.005, -0.125, -0.001, 2.0, 1.5e12].map(|value| numbers::format(value, 2));
    assert_eq!(written, ["0.13", "1.01", "−0.13", "0.00", "2.00", "1.50e12"]);
}

// ---- Marking

/// Its d is 3, so √d has to be rounded, and K is square, so a forgotten transpose goes through.
const EXERCISE: [(Quantity, &str); 3] =
    [(Q, "1 2 0; 0 1 1; 2 -1 3"), (K, "2 1 0; 0 2 1; 3 0 1"), (V, "1 5; 7 0; -3 2")];

fn sheet(inputs: &Inputs, hidden: &[Step], answers: &Answers) -> Sheet {
    let exercise = Exercise { solution: inputs.solve().unwrap(), hidden: hidden.iter().copied().collect(), digits: 2 };
    Sheet::new(exercise, answers, BTreeSet::new())
}

fn typed(quantity: Quantity, rows: &Rows) -> Answers {
    let cells =
        rows.iter().enumerate().flat_map(|(i, row)| row.iter().enumerate().map(move |(j, value)| (i, j, value)));
    cells.map(|(row, column, value)| (quantity.block().cell(row, column), format!("{value:.2}"))).collect()
}

fn rounded(matrix: &Rows) -> Rows {
    map(matrix, |_, _, value| (value * 100.0).round() / 100.0)
}

/// A student who rounds every number that they write, and divides the scores by `divisor`.
fn work_by_hand(divisor: f64) -> Answers {
    let [q, k, v] = EXERCISE.map(|(_, text)| rows_of(&Grid::parse(text)));
    let scores = matmul(&q, &transpose(&k));
    let scaled = rounded(&map(&scores, |_, _, score| score / divisor));
    let exponentials = rounded(&map(&scaled, |_, _, score| score.exp()));
    let sums: Rows = exponentials.iter().map(|row| vec![row.iter().sum()]).collect();
    let weights = rounded(&map(&exponentials, |i, _, value| value / sums[i][0]));
    let output = matmul(&weights, &v);
    let steps = [
        (Scores, scores),
        (Scaled, scaled),
        (Exponentials, exponentials),
        (Sums, sums),
        (Weights, weights),
        (Output, output),
    ];
    steps.iter().flat_map(|(quantity, rows)| typed(*quantity, rows)).collect()
}

#[test]
fn a_student_may_carry_rounded_numbers_forward() {
    let inputs = inputs(&EXERCISE, 1, false);
    let solution = inputs.solve().unwrap();
    for divisor in [3_f64.sqrt(), 1.73] {
        let answers = work_by_hand(divisor);
        let is_off =
            |(&cell, text): (&Cell, &String)| (text.parse::<f64>().unwrap() - solution.value(cell)).abs() > 0.01;
        assert!(answers.iter().any(is_off), "the rounding has to matter");
        for hidden in [&Step::ALL[..], &[Step::Exponentials], &[Step::Output]] {
            let sheet = sheet(&inputs, hidden, &answers);
            for &cell in answers.keys() {
                assert_eq!(sheet.mark(cell), sheet.is_asked(cell).then_some(Mark::Right), "{cell:?}");
            }
        }
    }
}

#[test]
fn an_answer_is_marked_to_the_digits_shown() {
    // The scaled score is 4 / √3 = 2.3094.
    let cell = Scaled.block().cell(0, 0);
    let mark =
        |text: &str| sheet(&inputs(&EXERCISE, 1, false), &[Step::Scaled], &[(cell, text.into())].into()).mark(cell);
    for right in ["2.31", "2,31", " 2.3094 ", "2.310"] {
        assert_eq!(mark(right), Some(Mark::Right), "{right}");
    }
    assert_eq!(mark("2.3"), Some(Mark::Wrong(Some(Slip::Rounding))));
    assert_eq!(mark("2.32"), Some(Mark::Wrong(Some(Slip::Rounding))));
    assert_eq!(mark("-2.31"), Some(Mark::Wrong(Some(Slip::Sign))));
    assert_eq!(mark("9.99"), Some(Mark::Wrong(None)));
    assert_eq!(mark("two"), Some(Mark::NotANumber));
    assert_eq!(mark(" "), None);
}

#[test]
fn a_slip_is_wrong_once_and_what_is_worked_from_it_follows() {
    let sheet = sheet(&inputs(&EXERCISE, 1, false), &Step::ALL, &work_by_hand(1.0));
    let marks = [Scores, Scaled, Exponentials, Weights, Output].map(|quantity| sheet.mark(quantity.block().cell(1, 1)));
    let follows = Mark::Follows;
    assert_eq!(marks, [Mark::Right, Mark::Wrong(Some(Slip::NoScale)), follows, follows, follows].map(Some));
}

#[test]
fn the_usual_slips_are_recognised() {
    let [q, k, v] = EXERCISE.map(|(_, text)| rows_of(&Grid::parse(text)));
    let scores = matmul(&q, &transpose(&k));
    let scaled = map(&scores, |_, _, score| score / 3_f64.sqrt());
    let exponentials = map(&scaled, |_, _, score| score.exp());
    let weights = softmax(&scaled);
    let largest = |row: &[f64]| row.iter().copied().fold(0.0, f64::max);
    let keys_as_values = matmul(&weights, &k).iter().map(|row| row[..2].to_vec()).collect();
    let cases = [
        (Slip::SwappedQueryAndKey, Scores, false, transpose(&scores)),
        (Slip::NoTranspose, Scores, false, matmul(&q, &k)),
        (Slip::Elementwise, Scores, false, map(&q, |i, j, value| value * k[i][j])),
        (Slip::NoScale, Weights, false, softmax(&scores)),
        (Slip::NoScale, Output, false, matmul(&softmax(&scores), &v)),
        (Slip::NoRoot, Scaled, false, map(&scores, |_, _, score| score / 3.0)),
        (Slip::NoMask, Weights, true, weights.clone()),
        (Slip::MaskedWithZero, Weights, true, softmax(&map(&scaled, |i, j, score| if j > i { 0.0 } else { score }))),
        (Slip::MaskedThePast, Masked, true, transpose(&causal(&transpose(&scaled)))),
        (Slip::ColumnSoftmax, Weights, false, transpose(&softmax(&transpose(&scaled)))),
        (Slip::NoExponential, Weights, false, map(&scaled, |i, _, score| score / scaled[i].iter().sum::<f64>())),
        (Slip::Shifted, Exponentials, false, map(&scaled, |i, _, score| (score - largest(&scaled[i])).exp())),
        (Slip::NotNormalised, Output, false, matmul(&exponentials, &v)),
        (Slip::TransposedWeights, Output, false, matmul(&transpose(&weights), &v)),
        (Slip::KeysForValues, Output, false, keys_as_values),
    ];
    for (slip, quantity, is_causal, rows) in cases {
        let answers = typed(quantity, &rows);
        let sheet = sheet(&inputs(&EXERCISE, 1, is_causal), &Step::ALL, &answers);
        let wrong: Vec<_> =
            answers.keys().filter_map(|&cell| sheet.mark(cell)).filter(|&mark| mark != Mark::Right).collect();
        assert!(!wrong.is_empty() && wrong.iter().all(|&mark| mark == Mark::Wrong(Some(slip))), "{slip:?}: {wrong:?}");
    }
    // The second head's score is 3 × 2, and its d is 1.
    let two_heads = inputs(&[(Q, "1 3"), (K, "1 2"), (V, "1 2"), (Wo, "1; 1")], 2, false);
    let cell = Scaled.of_head(1).cell(0, 0);
    let sheet = sheet(&two_heads, &[Step::Scaled], &[(cell, "4.24".into())].into());
    assert_eq!(sheet.mark(cell), Some(Mark::Wrong(Some(Slip::WholeWidth))));
}

#[test]
fn a_hidden_answer_is_in_no_later_step_and_no_copy() {
    let inputs = inputs(&EXERCISE, 1, true);
    let [scaled, masked] = [Scaled, Masked].map(|quantity| quantity.block().cell(2, 2));
    let open = sheet(&inputs, &[], &Answers::new());
    assert_eq!(open.text(masked).unwrap(), "5.20");
    assert!(latex(&open).contains("5.20") && latex(&open).contains(r"-\infty"));

    let hidden = sheet(&inputs, &[Step::Scaled], &Answers::new());
    assert_eq!([scaled, masked].map(|cell| hidden.shown(cell)), [Shown::Unknown; 2]);
    assert!(!latex(&hidden).contains("5.20") && !pytorch(hidden.problem()).contains("5.2"));

    let wrong = sheet(&inputs, &[Step::Scaled], &[(scaled, "9".into())].into());
    assert_eq!(wrong.shown(masked), Shown::Answer { value: 9.0, is_right: false });
    assert_eq!(wrong.known(masked), None);
    let revealed = Sheet::new(hidden.exercise, &Answers::new(), [scaled].into());
    assert_eq!(revealed.text(masked).unwrap(), "5.20");

    let two_heads = sheet(&only_needed(example(), false, 2, false), &[Step::Output], &Answers::new());
    assert_eq!(two_heads.shown(Concat.block().cell(0, 1)), Shown::Unknown);
}

// ---- Seeds

#[test]
fn a_seed_always_gives_the_same_problem() {
    let written = |seed, size, is_from_x| {
        let Inputs { grids, .. } = only_needed(seeded(seed, size, is_from_x), is_from_x, 2, false);
        grids.iter().map(|(quantity, grid)| format!("{}: {grid}", quantity.symbol())).collect::<Vec<_>>()
    };
    let large = ProblemSize { tokens: 5, x_dimensions: 5, qk_dimensions: 6, v_dimensions: 1 };
    let small = ProblemSize { tokens: 2, x_dimensions: 2, qk_dimensions: 2, v_dimensions: 2 };
    let found = [
        written(1, ProblemSize::DEFAULT, false),
        written(2026, ProblemSize::DEFAULT, true),
        written(7, large, false),
        written(7, large, true),
        written(u64::MAX, small, true),
    ];
    let expected: [&[&str]; 5] = [
        &["W_O: 1 0; 0 -1", "Q: 1 -1 -1 0; 1 1 1 1; 2 0 1 1", "K: 1 0 0 1; 0 1 0 0; 2 0 -1 2", "V: -1 -1; 2 2; 0 1"],
        &[
            "X: 0 1 0 1; 1 0 1 1; 0 0 1 0",
            "W_Q: -1 1 1 1; 0 -1 1 -1; 1 0 0 -1; 0 0 1 0",
            "W_K: 0 0 -1 -1; 0 0 0 0; 1 1 1 1; 0 1 0 1",
            "W_V: 1 1; 0 -1; 0 1; 0 0",
            "W_O: 0 1; -1 -1",
        ],
        &[
            "W_O: -1",
            "Q: -1 -1 0 1 -1 1; 1 1 1 0 -1 0; -1 0 1 -1 0 0; 1 0 0 1 1 0; 1 1 -1 1 0 1",
            "K: 1 0 1 1 -1 0; 1 1 -1 1 -1 -1; 0 1 1 0 1 0; 0 1 1 1 0 1; 0 -1 -1 0 0 0",
            "V: -1; 2; 3; -1; 1",
        ],
        &[
            "X: 0 1 0 1 1; 0 1 0 0 0; 0 1 0 0 1; 0 0 1 0 1; 1 0 0 1 1",
            "W_Q: 0 0 0 0 1 -1; -1 0 -1 0 0 1; -1 1 0 -1 1 -1; 0 1 0 0 -1 1; 0 0 0 1 -1 0",
            "W_K: -1 1 1 0 0 1; 0 0 0 -1 0 -1; 0 -1 0 1 1 0; 0 -1 0 0 0 0; -1 0 -1 -1 0 0",
            "W_V: 1; 1; 0; 1; -1",
            "W_O: -1",
        ],
        &["X: -1 2; 0 1", "W_Q: 1 1; 0 1", "W_K: 1 1; 1 -1", "W_V: 1 0; 0 1", "W_O: 1 -1; 1 1"],
    ];
    assert_eq!(found, expected);
}

#[test]
fn seeded_problems_are_friendly_at_every_size() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut problems = BTreeSet::new();
    for seed in 0..200 {
        let [tokens, x_dimensions, qk_dimensions, v_dimensions] = [(); 4].map(|()| random.usize(1..=8));
        let any_size = ProblemSize { tokens, x_dimensions, qk_dimensions, v_dimensions };
        let size = if seed < 60 { ProblemSize::DEFAULT } else { any_size };
        let is_from_x = seed % 2 == 1;
        let heads = if (size.qk_dimensions | size.v_dimensions) % 2 == 0 { 2 } else { 1 };
        for heads in 1..=heads {
            let inputs = only_needed(seeded(seed, size, is_from_x), is_from_x, heads, false);
            let numbers: Vec<_> = inputs.grids.values().flat_map(|grid| rows_of(grid).concat()).collect();
            assert!(numbers.iter().all(|number| number.fract() == 0.0 && (-1.0..=3.0).contains(number)));
            assert!(!check(&inputs));
            let solution = inputs.solve().unwrap();
            let mut scaled = (0..heads).flat_map(|head| &solution.matrix(Scaled.of_head(head)).data);
            assert!(scaled.all(|score| score.abs() <= 3.0), "{seed} {size:?}");
            if seed < 60 && heads == 1 {
                assert!(problems.insert(format!("{numbers:?}")));
            }
        }
    }
}

#[test]
fn the_example_is_the_same_from_x_as_from_its_queries_keys_and_values() {
    let [from_qkv, from_x] = [false, true].map(|is_from_x| only_needed(example(), is_from_x, 1, false));
    assert!(!check(&from_qkv) && !check(&from_x));
    assert_eq!(from_qkv.solve().unwrap().output(), from_x.solve().unwrap().output());
}
