//! The page `#/bench`, where the reader measures how fast the kernels run on their own device.

use yew::prelude::*;

use crate::base::strings::megabytes;
use crate::data::backend::BackendChoice;
use crate::experiments::speed::{DeviceBenchmark, DeviceBenchmarkResult, Measurement, Workload};
use crate::t;
use crate::ui::figure_bar::Copyable;
use crate::ui::hooks::{ExperimentState, Status, WorkerContext, gpu_fault, use_experiment_with_note, window};
use crate::ui::views::text::{number, scientific};

/// One backend's results as text, with a row for each workload that has been measured.
struct BenchmarkTable {
    headings: Vec<String>,
    rows: Vec<Vec<String>>,
}

fn table_row(workload: Workload, measurement: &Measurement, is_gpu: bool) -> Vec<String> {
    let Measurement { milliseconds, traffic, agreement } = measurement;
    let name = match workload {
        Workload::Mlp(tokens) => t!("speed-feed-forward", tokens = tokens),
        Workload::Attention(tokens) => t!("speed-attention", tokens = tokens),
    };
    let gigaflops = workload.operations() / milliseconds / 1e6;
    let mut cells = vec![name, number(*milliseconds), number(gigaflops)];
    if is_gpu {
        let verdict = if agreement.holds() { t!("verdict-equal") } else { t!("verdict-unequal") };
        cells.push(format!("{verdict} ({})", scientific(agreement.relative().into())));
        cells.push(traffic.dispatches.to_string());
        cells.push(traffic.submissions.to_string());
        cells.push(megabytes(traffic.bytes_read));
    }
    cells
}

fn html_row(cells: &[String]) -> Html {
    html! {
        <tr>
            <th scope="row">{ &cells[0] }</th>
            { for cells[1..].iter().map(|cell| html! { <td>{ cell }</td> }) }
        </tr>
    }
}

impl BenchmarkTable {
    /// The GPU's table has four more columns: its agreement with the CPU, and its traffic.
    fn new(measurements: &[Measurement], is_gpu: bool) -> Self {
        let mut headings = vec![t!("speed-column-work"), t!("speed-column-time"), t!("speed-column-throughput")];
        if is_gpu {
            headings.push(t!("speed-column-agreement"));
            headings.push(t!("speed-column-dispatches"));
            headings.push(t!("speed-column-submissions"));
            headings.push(t!("speed-column-readback"));
        }
        let measured = Workload::ALL.into_iter().zip(measurements);
        let rows = measured.map(|(workload, measurement)| table_row(workload, measurement, is_gpu)).collect();
        Self { headings, rows }
    }

    fn to_html(&self) -> Html {
        html! {
            <table class="ledger wrapping">
                <thead>
                    <tr>{ for self.headings.iter().map(|heading| html! { <th>{ heading }</th> }) }</tr>
                </thead>
                <tbody>{ for self.rows.iter().map(|cells| html_row(cells)) }</tbody>
            </table>
        }
    }

    fn to_markdown(&self) -> String {
        let line = |cells: &Vec<String>| format!("| {} |", cells.join(" | "));
        let mut lines = vec![line(&self.headings), format!("|{}", "---|".repeat(self.headings.len()))];
        lines.extend(self.rows.iter().map(line));
        lines.join("\n")
    }
}

/// One backend's results, for the page and for the report that the reader can copy.
struct BackendReport {
    html: Html,
    markdown: String,
}

fn backend_report(benchmark: &ExperimentState<DeviceBenchmark>, is_gpu: bool) -> BackendReport {
    let DeviceBenchmarkResult { adapter, measurements } =
        benchmark.latest.as_deref().map(|result| (**result).clone()).unwrap_or_default();
    let title = match adapter {
        Some(adapter) if adapter.is_software => t!("speed-software", adapter = adapter.name),
        Some(adapter) => t!("speed-adapter", adapter = adapter.name),
        None if is_gpu => t!("backend-webgpu"),
        None => t!("backend-cpu"),
    };
    let failure = match &benchmark.status {
        Status::Failed(error) => Some(error.clone()),
        _ if is_gpu => gpu_fault(),
        _ => None,
    };
    if let Some(error) = failure {
        let html = html! {
            <>
                <h2>{ &title }</h2>
                <p class="note" role="alert">{ error.to_string() }</p>
            </>
        };
        return BackendReport { html, markdown: format!("{title}: {error}") };
    }
    let table = BenchmarkTable::new(&measurements, is_gpu);
    let html = html! {
        <>
            <h2>{ &title }</h2>
            <div class="panel" tabindex="0" role="group" aria-label={title.clone()}>{ table.to_html() }</div>
        </>
    };
    BackendReport { html, markdown: format!("{title}\n\n{}", table.to_markdown()) }
}

fn describe_device() -> String {
    let navigator = window().navigator();
    let browser = navigator.user_agent().unwrap_or_default();
    t!("speed-device", browser = browser, cores = navigator.hardware_concurrency() as usize)
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub on_status: Callback<Status>,
}

#[component]
pub fn BenchmarkPage(Props { on_status }: &Props) -> Html {
    // This is the time at which the reader last pressed the button, so each press is a new experiment.
    let attempt = use_state(|| None::<u64>);
    let has_begun = attempt.is_some();
    let worker = |backend| WorkerContext { backend, attempt: 0, on_backend: Callback::noop() };
    let request = attempt.map(|attempt| (DeviceBenchmark { attempt }, ()));
    let cpu = use_experiment_with_note(&worker(BackendChoice::Cpu), Ok(request.clone()));
    // The GPU waits for the CPU, so that neither disturbs the other's timing.
    let is_gpu_usable = gpu_fault().is_none();
    let gpu_request = if cpu.status != Status::Loading && is_gpu_usable { request } else { None };
    let gpu = use_experiment_with_note(&worker(BackendChoice::WebGpu), Ok(gpu_request));
    let is_measuring = has_begun && (cpu.status == Status::Loading || (gpu.status == Status::Loading && is_gpu_usable));
    use_effect_with((is_measuring, on_status.clone()), |(is_measuring, on_status)| {
        on_status.emit(if *is_measuring { Status::Loading } else { Status::Ready });
    });

    let cpu_report = backend_report(&cpu, false);
    let gpu_report = backend_report(&gpu, true);
    let markdown = [describe_device(), cpu_report.markdown, gpu_report.markdown].join("\n\n");
    let button_label = if is_measuring {
        t!("measuring")
    } else if has_begun {
        t!("measure-again")
    } else {
        t!("speed-start")
    };
    let onclick = move |_| attempt.set(Some(js_sys::Date::now() as u64));
    html! {
        <div class="home narrow speed">
            <h1>{ t!("speed-title") }</h1>
            <p class="lead">{ t!("speed-lead") }</p>
            <p class="actions">
                <button class="primary" disabled={is_measuring} {onclick}>{ button_label }</button>
            </p>
            if has_begun {
                { cpu_report.html }
                { gpu_report.html }
                <p class="note">{ t!("speed-method") }</p>
                if !is_measuring {
                    <Copyable rows="8" label={t!("speed-report")} hint={t!("speed-report-hint")} text={markdown} />
                }
            }
        </div>
    }
}

#[cfg(test)]
mod tests {
    use super::BenchmarkTable;
    use crate::base::strings::Language;

    /// The headings are in `course.ftl`, which is not built in.
    fn empty_table(is_gpu: bool) -> BenchmarkTable {
        Language::English.add_messages(include_str!("../../../www/locales/en/course.ftl").to_owned());
        BenchmarkTable::new(&[], is_gpu)
    }

    #[test]
    fn the_markdown_has_headings_a_rule_and_then_the_rows() {
        let mut table = empty_table(false);
        table.rows.push(vec!["a".into(), "1".into(), "2".into()]);
        assert_eq!(table.to_markdown(), "| Work | Milliseconds | GFLOP/s |\n|---|---|---|\n| a | 1 | 2 |");
    }

    #[test]
    fn the_gpus_table_has_four_more_columns() {
        let headings = empty_table(true).headings;
        assert_eq!(headings[3..], ["Against the CPU", "Dispatches", "Submissions", "Read back"]);
    }
}
