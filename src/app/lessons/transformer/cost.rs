//! The `cost` step: work, sequential steps and path length for three kinds of layer.

use yew::prelude::*;

use crate::app::lessons::step::{Shown, StepProps};
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::t;
use crate::ui::hooks::Status;
use crate::ui::views::cells::Cells;
use crate::ui::views::plot::{Axis, Plot, Series};
use crate::ui::views::text::{large, whole};
use crate::ui::views::tiles::{controls, row, share, tile};

const LENGTHS: [usize; 12] = [8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16_384];
const DRAWN_TOKENS: usize = 12;

/// For attention, recurrence and convolution.
fn work(n: usize, d: usize, k: usize) -> [f64; 3] {
    let [n, d, k] = [n, d, k].map(|size| size as f64);
    [n * n * d, n * d * d, k * n * d * d]
}

#[component]
pub fn Cost(props: &StepProps) -> Html {
    let params = props.params();
    let (n, length) = params.among("tokens", t!("tokens-n"), &LENGTHS, 64);
    let (d, width) = params.among("width", t!("width-d"), &[64, 128, 256, 512, 1024, 2048, 4096], 512);
    let (k, kernel) = params.among("kernel", t!("cost-kernel"), &[3, 5, 7, 9], 3);

    let names = [t!("cost-attention"), t!("cost-recurrence"), t!("cost-convolution")];
    let costs = work(n, d, k);
    let steps = [1, n, 1];
    let paths = [1, n - 1, (n - 1).div_ceil(k / 2)];
    let reads = |kind: usize, query: usize, key: usize| {
        [true, key == query || key + 1 == query, query.abs_diff(key) <= k / 2][kind]
    };
    let links =
        ["attention links", "recurrence links", "convolution links"].into_iter().enumerate().map(|(kind, part)| {
            let map =
                MaskedMatrix::from_fn(DRAWN_TOKENS, DRAWN_TOKENS, |query, key| reads(kind, query, key).then_some(1.0));
            tile(
                part,
                &names[kind],
                Cells::weights_up_to(map, 1.6, (share(props.width, 3) / DRAWN_TOKENS as f32).min(9.0).floor()),
            )
        });
    let rows = (0..3).map(|kind| html! {
        <tr><th scope="row">{ &names[kind] }</th><td>{ large(costs[kind]) }</td><td>{ whole(steps[kind]) }</td><td>{ whole(paths[kind]) }</td></tr>
    });
    let table = html! {
        <table class="ledger wrapping">
            <thead><tr><th /><th>{ t!("cost-work") }</th><th>{ t!("cost-steps") }</th><th>{ t!("cost-path") }</th></tr></thead>
            <tbody>{ for rows }</tbody>
        </table>
    };
    let series = (0..3).map(|kind| Series::line(names[kind].clone(), LENGTHS.map(|n| (n as f64, work(n, d, k)[kind]))));
    let y = Axis::log_around(LENGTHS.iter().flat_map(|&n| work(n, d, k)));
    let plot = Plot {
        size: [props.width.min(560.0), 200.0],
        x: Axis::Log(0.9, 4.3),
        y,
        x_title: t!("tokens-n"),
        series: series.collect(),
        rule: Some(n as f64),
    };
    let shown = Shown::new([row(links), row([tile("table", "", table)]), row([tile("curve", t!("cost-work"), plot)])])
        .value("tokens", whole(n))
        .value("width", whole(d))
        .value("attention", large(costs[0]))
        .value("recurrence", large(costs[1]))
        .value("path", whole(paths[2]));
    props.show(&params, Status::Ready, controls([length, width, kernel]), Some(shown))
}
