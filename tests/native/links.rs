//! The explorer's reducer, and the links that save and restore its state.

use attention_atlas::data::analysis::focus::{Direction, Selection};
use attention_atlas::data::analysis::grouping::HeadChoice;
use attention_atlas::data::analysis::head_metrics::HeadMetric;
use attention_atlas::data::analysis::patches::Overlay;
use attention_atlas::data::analysis::scale::ScaleKind;
use attention_atlas::data::backend::BackendChoice;
use attention_atlas::data::head_id::HeadId;
use attention_atlas::data::model_info::AttentionKind;
use attention_atlas::data::patch_grid::ImageSize;
use attention_atlas::data::sampling::Sampling;
use attention_atlas::data::swap::Swap;
use attention_atlas::data::token::{Token, TokenKind};
use attention_atlas::state::{
    ExplorerAction, ExplorerState, Link, Page, SecondRun, SettingsUsage, View, Weighting, carry_pin, change,
};

/// A state in which every setting that a link holds differs from its default.
fn non_default_state() -> ExplorerState {
    let mut text_view = ExplorerState::default().text_view;
    text_view.apply(vec![change("span", 3), change("pool", "2,4.11"), change("sink", true)]);
    ExplorerState {
        model: "google-bert/bert-base-uncased".into(),
        revision: Some("refs/pr/1".into()),
        hub: Some("http://localhost:1/hub".into()),
        backend: BackendChoice::Cpu,
        read_rows: false,
        autoload: false,
        text: " a+b=c & 100% #1? <s>猫\n%2F ".into(),
        text_pair: Some(String::new()),
        is_input_inherited: false,
        layer: 6,
        head: HeadChoice::Mean,
        pinned: Selection::cell(10, 2),
        view: Some(View::Graph),
        target: "Das Haus & <s>".into(),
        image: Some("https://example.org/a b.png?c=d#e".into()),
        image_size: ImageSize::Small,
        max_new_tokens: Some(0),
        sampling: Sampling { temperature: 0.7, top_k: 40, top_p: 1.0, seed: u32::MAX },
        kind: AttentionKind::Cross,
        weighting: Weighting::Rollout,
        overlay: Overlay { smooth: true, opacity: 0, clip: 100, keep: Some(60) },
        threshold: 5,
        rank: Some(HeadMetric::Induction),
        lowest_first: true,
        ablated_heads: vec![HeadId { layer: 0, head: 11 }, HeadId { layer: 9, head: 6 }],
        swaps: Swap::parse_list("all.top-8_4.11.window-16-sinks-1").unwrap(),
        prediction: Some(0),
        chat: true,
        earlier_messages: Some(r#"[{"role": "system", "content": "a & b = #c"}]"#.into()),
        second_run: SecondRun {
            revision: Some("step1000".into()),
            model: Some("a/b".into()),
            text: Some(String::new()),
            image: Some("cat".into()),
            layer: Some(0),
            head: Some(2),
        },
        direction: Direction::LookedAtBy,
        scale: ScaleKind::Log,
        merge_words: true,
        hide_special: true,
        hidden_tokens: vec![0, 7],
        text_view,
        edit_count: 0,
        unused_settings: Vec::new(),
    }
}

#[test]
fn a_link_restores_the_whole_state() {
    let empty_text = ExplorerState { text: String::new(), ..ExplorerState::opening() };
    for state in [non_default_state(), ExplorerState::default(), empty_text] {
        let link = Link::to_explorer(state);
        assert!(link.fragment().starts_with("#/explore?v=1&"));
        assert_eq!(Link::parse(&link.fragment()), link);
    }
}

#[test]
fn a_link_never_agrees_to_a_download_for_its_reader() {
    let link = Link::to_explorer(ExplorerState { autoload: true, ..non_default_state() });
    assert_eq!(Link::parse(&link.fragment()).explorer, non_default_state());
}

#[test]
fn a_typed_link_needs_no_version() {
    let link = Link::parse("#/explore?text=a+b%20c&head=3&view=ARCS&autoload&from=elsewhere");
    let expected = ExplorerState {
        text: "a b c".into(),
        head: HeadChoice::One(3),
        view: Some(View::Arcs),
        autoload: true,
        ..Default::default()
    };
    assert_eq!(link, Link::to_explorer(expected));
}

#[test]
fn a_damaged_link_opens_what_it_can_and_says_what_it_could_not() {
    let link = Link::parse("#/explore?v=2&text=hi&layer=-1&view=pie&head=2");
    assert_eq!((&*link.explorer.text, link.explorer.layer, link.explorer.head), ("hi", 0, HeadChoice::One(2)));
    let notices: Vec<_> = link.notices.iter().map(ToString::to_string).collect();
    assert_eq!(notices.len(), 3, "{notices:?}");
    for (notice, expected) in notices.iter().zip(["newer", "-1", "pie"]) {
        assert!(notice.contains(expected), "{notices:?}");
    }

    let unknown_page = Link::parse("#/nowhere");
    assert_eq!(unknown_page.page, Page::Home);
    assert_eq!(unknown_page.notices.len(), 1);
}

#[test]
fn a_pinned_token_stays_the_subject_when_the_direction_turns() {
    let mut state = ExplorerState { pinned: Selection { query: Some(4), key: None }, ..Default::default() };
    state.apply(ExplorerAction::Direction(Direction::LookedAtBy));
    assert_eq!(state.pinned, Selection { query: None, key: Some(4) });
}

#[test]
fn a_lesson_or_graph_link_keeps_every_setting() {
    let link = Link::parse("#/learn/gnn?step=masks&text=a%26b%3Dc+%3Cs%3E&theme=dark");
    assert_eq!((&link.page, link.settings.get("text")), (&Page::Lesson("gnn".into()), Some("a&b=c <s>")));
    assert_eq!(link.fragment(), "#/learn/gnn?v=1&step=masks&text=a%26b%3Dc%20%3Cs%3E&theme=dark");
    for link in [link, Link::parse("#/graph?edits=l0_5.a-120_4&heads=2"), Link::parse("#/learn")] {
        assert!(link.notices.is_empty());
        assert_eq!(Link::parse(&link.fragment()), link);
    }
}

/// The link, the element and the iframe of a figure.
fn shared_forms(mut state: ExplorerState, usage: SettingsUsage) -> [String; 3] {
    state.apply(ExplorerAction::SetUnused(state.unused_by(usage)));
    let link = Link::to_explorer(state);
    [link.fragment(), link.element(None), link.iframe("https://a.example/", 0)]
}

#[test]
fn only_what_the_figure_uses_is_shared() {
    const INPUTS: [&str; 6] = ["textA", "pairA", "targetA", "photoA", "textB", "photoB"];
    let alone = ExplorerState {
        text: "textA".into(),
        text_pair: Some("pairA".into()),
        target: "targetA".into(),
        image: Some("file:photoA".into()),
        ..Default::default()
    };
    let own = SecondRun { text: Some("textB".into()), image: Some("file:photoB".into()), ..Default::default() };
    let versus_own_inputs = ExplorerState { second_run: own, ..alone.clone() };
    let versus_same_inputs =
        ExplorerState { second_run: SecondRun { layer: Some(1), ..Default::default() }, ..alone.clone() };
    let sweeping = ExplorerState { view: Some(View::Sweep), ..versus_own_inputs.clone() };
    let text = SettingsUsage { second_reads_images: Some(false), ..SettingsUsage::default() };
    let photo = SettingsUsage { reads_images: true, second_reads_images: Some(true), ..SettingsUsage::default() };
    for (state, usage, expected) in [
        (&alone, text, &["textA"][..]),
        (&alone, SettingsUsage { has_pair: true, has_target: true, ..text }, &["textA", "pairA", "targetA"]),
        (&alone, photo, &["photoA"]),
        (&versus_own_inputs, text, &["textA", "textB"]),
        (&versus_own_inputs, photo, &["photoA", "photoB"]),
        (&versus_own_inputs, SettingsUsage { reads_images: true, ..text }, &["photoA", "textB"]),
        (&versus_same_inputs, SettingsUsage { reads_images: true, ..text }, &["textA", "photoA"]),
        (&versus_same_inputs, SettingsUsage { reads_images: false, ..photo }, &["textA", "photoA"]),
        (&sweeping, SettingsUsage { is_sweeping: true, ..text }, &["textA"]),
    ] {
        for form in shared_forms(state.clone(), usage) {
            assert_eq!(INPUTS.into_iter().filter(|input| form.contains(input)).collect::<Vec<_>>(), expected, "{form}");
        }
    }
}

#[test]
fn an_analysis_shares_only_the_prompts_that_are_on_screen() {
    let shared = |choices: &str| {
        let link = Link::parse(&format!("#/analyse?text=a&rival=b&corrupted=c&template=d&words=e&prompts=f&{choices}"));
        link.parameters().into_iter().map(|(_, value)| value).filter(|value| value.len() == 1).collect::<String>()
    };
    let found = ["", "method=patching", "method=text", "set=template", "set=list&method=patching"].map(shared);
    assert_eq!(found, ["ba", "cba", "a", "de", "f"]);
}

#[test]
fn a_comparison_stays_open_when_its_one_setting_is_left_out() {
    let second_run = SecondRun { image: Some("file:photo".into()), ..Default::default() };
    let usage = SettingsUsage { second_reads_images: Some(false), ..SettingsUsage::default() };
    let [link, ..] = shared_forms(ExplorerState { second_run, ..Default::default() }, usage);
    assert_eq!(
        Link::parse(&link).explorer.second_run,
        SecondRun { model: Some("builtin".into()), ..Default::default() }
    );
}

#[test]
fn a_new_model_resets_the_sweep_and_sampling_and_a_new_input_resets_the_prediction() {
    let sweeping = ExplorerState { view: Some(View::Sweep), ..non_default_state() };
    let after = |action: ExplorerAction| {
        let mut state = sweeping.clone();
        state.apply(action);
        state
    };
    let picked = after(ExplorerAction::PickModel("a/b".into(), None));
    assert_eq!((picked.view, picked.prediction, picked.sampling), (None, None, Sampling::default()));
    let inputs = ["target", "image", "generate", "seed"].map(|name| ExplorerAction::Set(vec![change(name, 3)]));
    for action in inputs.into_iter().chain([ExplorerAction::Text("other".into()), ExplorerAction::TextPair(None)]) {
        assert_eq!(after(action.clone()).prediction, None, "{action:?}");
    }
    assert_eq!(after(ExplorerAction::Head(1, HeadChoice::Mean)).prediction, Some(0));
}

#[test]
fn a_pin_stays_on_its_words() {
    let tokens = |text: &str| -> Vec<Token> {
        text.split(' ').map(|word| Token::whole_word(0, word.into(), TokenKind::Text)).collect()
    };
    let old = tokens("<s> red dog green cat red dog");
    for (text, expected) in [
        ("<s> a big red dog green cat red dog", [Some(7), Some(5)]),
        ("<s> red dog red dog green cat red dog", [Some(7), Some(5)]),
        ("<s> red dog green cat red dog runs", [Some(5), Some(3)]),
        ("<s> green cat red dog", [Some(3), Some(1)]),
        ("<s> so red dog Green cat red dog runs", [Some(6), Some(4)]),
        ("<s> red dog blue cat red dog", [Some(5), None]),
        ("<s> one two three four five six", [None, None]),
    ] {
        let new = tokens(text);
        let Selection { query, key } = carry_pin(Selection::cell(5, 3), [&old, &old], [&new, &new]);
        assert_eq!([query, key], expected, "{text}");
    }
}
