//! `#/bench`: the reader measures their own device.

use yew::prelude::*;

use crate::base::strings::megabytes;
use crate::data::backend::BackendChoice;
use crate::experiments::speed::{DeviceBenchmark, Measurement, Workload};
use crate::t;
use crate::ui::figure_bar::Copyable;
use crate::ui::hooks::{ExperimentState, Status, WorkerContext, gpu_fault, use_noted_experiment, window};
use crate::ui::views::text::{number, scientific};

fn name(work: Workload) -> String {
    match work {
        Workload::FeedForward(tokens) => t!("speed-feed-forward", tokens = tokens),
        Workload::Attention(tokens) => t!("speed-attention", tokens = tokens),
    }
}

/// A table's cells, with its headings first.
fn cells(found: &[Measurement], is_gpu: bool) -> Vec<Vec<String>> {
    let row = |(work, Measurement { milliseconds, traffic, agreement }): (Workload, &Measurement)| {
        let check = if agreement.holds() { t!("verdict-equal") } else { t!("verdict-unequal") };
        let more = [
            format!("{check} ({})", scientific(agreement.relative().into())),
            traffic.dispatches.to_string(),
            traffic.submissions.to_string(),
            megabytes(traffic.bytes_read),
        ];
        let own = [name(work), number(*milliseconds), number(work.operations() / milliseconds / 1e6)];
        own.into_iter().chain(more.into_iter().filter(|_| is_gpu)).collect()
    };
    let headings = t!("columns-speed")
        .split(',')
        .take(if is_gpu { 7 } else { 3 })
        .map(|heading| heading.trim().to_owned())
        .collect();
    [headings].into_iter().chain(Workload::ALL.into_iter().zip(found).map(row)).collect()
}

/// On the page, and as Markdown.
fn section(found: &ExperimentState<DeviceBenchmark>, is_gpu: bool) -> (Html, String) {
    let title = match found.latest.as_ref().and_then(|trial| trial.0.clone()) {
        Some((adapter, true)) => t!("speed-software", adapter = adapter),
        Some((adapter, false)) => t!("speed-adapter", adapter = adapter),
        None if is_gpu => t!("backend-webgpu"),
        None => t!("backend-cpu"),
    };
    let failure =
        if let Status::Failed(error) = &found.status { Some(error.clone()) } else { gpu_fault().filter(|_| is_gpu) };
    if let Some(error) = failure {
        return (
            html! { <><h2>{ &title }</h2><p class="note" role="alert">{ error.to_string() }</p></> },
            format!("{title}: {error}"),
        );
    }
    let rows = cells(found.latest.as_ref().map_or(&[], |trial| &trial.1), is_gpu);
    let table = html! {
        <table class="ledger wrapping">
            <thead><tr>{ for rows[0].iter().map(|heading| html! { <th>{ heading }</th> }) }</tr></thead>
            <tbody>{ for rows[1..].iter().map(|row| html! { <tr><th scope="row">{ &row[0] }</th>{ for row[1..].iter().map(|cell| html! { <td>{ cell }</td> }) }</tr> }) }</tbody>
        </table>
    };
    let mut lines: Vec<_> = rows.iter().map(|row| format!("| {} |", row.join(" | "))).collect();
    lines.insert(1, format!("|{}", "---|".repeat(rows[0].len())));
    (
        html! { <><h2>{ &title }</h2><div class="panel" tabindex="0" role="group" aria-label={title.clone()}>{ table }</div></> },
        format!("{title}\n\n{}", lines.join("\n")),
    )
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub on_status: Callback<Status>,
}

#[component]
pub fn Speed(Props { on_status }: &Props) -> Html {
    let attempt = use_state(|| None::<u64>);
    let worker = |backend| WorkerContext { backend, attempt: 0, on_backend: Callback::noop() };
    let setup = attempt.map(|attempt| (DeviceBenchmark { attempt }, ()));
    let cpu = use_noted_experiment(&worker(BackendChoice::Cpu), Ok(setup.clone()));
    let gpu = use_noted_experiment(
        &worker(BackendChoice::WebGpu),
        Ok(setup.filter(|_| cpu.status != Status::Loading && gpu_fault().is_none())),
    );
    let is_measuring = attempt.is_some()
        && (cpu.status == Status::Loading || (gpu.status == Status::Loading && gpu_fault().is_none()));
    use_effect_with((is_measuring, on_status.clone()), |(is_measuring, on_status)| {
        on_status.emit(if *is_measuring { Status::Loading } else { Status::Ready });
    });

    let (cpu, cpu_text) = section(&cpu, false);
    let (gpu, gpu_text) = section(&gpu, true);
    let navigator = window().navigator();
    let device = t!(
        "speed-device",
        browser = navigator.user_agent().unwrap_or_default(),
        cores = navigator.hardware_concurrency() as usize
    );
    let has_begun = attempt.is_some();
    html! {
        <div class="home narrow speed">
            <h1>{ t!("speed-title") }</h1>
            <p class="lead">{ t!("speed-lead") }</p>
            <p class="actions">
                <button class="primary" disabled={is_measuring} onclick={move |_| attempt.set(Some(js_sys::Date::now() as u64))}>
                    { if is_measuring { t!("measuring") } else if has_begun { t!("measure-again") } else { t!("speed-start") } }
                </button>
            </p>
            if has_begun {
                { cpu }{ gpu }
                <p class="note">{ t!("speed-method") }</p>
                if !is_measuring { <Copyable rows="8" label={t!("speed-report")} hint={t!("speed-report-hint")} text={[device, cpu_text, gpu_text].join("\n\n")} /> }
            }
        </div>
    }
}
