//! Takes a photo with the device's camera.

use js_sys::{Array, Promise, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::{File, HtmlDialogElement, HtmlVideoElement, MediaStream, MediaStreamConstraints, MediaStreamTrack};
use yew::prelude::*;

use crate::base::strings::excerpt;
use crate::protocol::describe;
use crate::t;
use crate::ui::hooks::{EmitSome, PtrEq, new_canvas, picked_file, use_loaded, window};

/// Dropping it turns the camera off.
struct Feed(MediaStream);

impl Drop for Feed {
    fn drop(&mut self) {
        self.0.get_tracks().iter().for_each(|track| track.unchecked_into::<MediaStreamTrack>().stop());
    }
}

async fn open_camera() -> Result<PtrEq<Feed>, JsValue> {
    let wanted = MediaStreamConstraints::new();
    wanted.set_video(&JsValue::TRUE);
    let asking = window().navigator().media_devices()?.get_user_media_with_constraints(&wanted)?;
    Ok(PtrEq::new(Feed(asking.await?.unchecked_into())))
}

async fn snapshot(video: HtmlVideoElement) -> Option<File> {
    let context = new_canvas(video.video_width(), video.video_height()).filter(|_| video.video_width() > 0)?;
    context.draw_image_with_html_video_element(&video, 0.0, 0.0).ok()?;
    let canvas = context.canvas()?;
    let blob = Promise::new(&mut |resolve, _| _ = canvas.to_blob(&resolve)).await.ok()?;
    File::new_with_blob_sequence(&Array::of1(&blob), "camera.png").ok()
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub on_file: Callback<File>,
}

#[component]
pub fn Camera(Props { on_file }: &Props) -> Html {
    let dialog = use_node_ref();
    let video = use_node_ref();
    let is_open = use_state_eq(|| false);
    // In a task of its own, so that a feed that is granted after the dialog has closed is still turned off.
    let feed = use_loaded(is_open.then_some(()), async |()| {
        let granted = std::rc::Rc::new(std::cell::Cell::new(None));
        let slot = granted.clone();
        let asking = wasm_bindgen_futures::future_to_promise(async move {
            slot.set(Some(open_camera().await.map_err(|cause| excerpt(&describe(&cause)))));
            Ok(JsValue::NULL)
        });
        _ = asking.await;
        granted.take()
    });
    let feed = feed.flatten();
    use_effect_with((video.clone(), feed.clone().and_then(Result::ok)), |(video, feed)| {
        video.cast::<HtmlVideoElement>().inspect(|video| video.set_src_object(feed.as_ref().map(|feed| &feed.0)));
    });

    // A phone's own camera app is better, and is the only way on plain HTTP.
    let is_handheld = window().match_media("(pointer: coarse)").ok().flatten().is_some_and(|query| query.matches());
    if is_handheld || !Reflect::has(&window().navigator(), &"mediaDevices".into()).unwrap_or(false) {
        return html! {
            <label class="button">{ t!("camera") }<input type="file" accept="image/*" capture="environment" onchange={on_file.emit_some(picked_file)} /></label>
        };
    }
    let shown = dialog.clone();
    let setter = is_open.setter();
    let show = Callback::from(move |is_open: bool| {
        shown
            .cast::<HtmlDialogElement>()
            .inspect(|dialog| if is_open { _ = dialog.show_modal() } else { dialog.close() });
        setter.set(is_open);
    });
    let source = video.clone();
    let on_file = on_file.clone();
    let close = show.clone();
    let onclick = move |_| {
        let video = source.cast();
        let on_file = on_file.clone();
        let close = close.clone();
        yew::platform::spawn_local(async move {
            if let Some(file) = async { snapshot(video?).await }.await {
                close.emit(false);
                on_file.emit(file);
            }
        });
    };
    html! {
        <>
            <button aria-haspopup="dialog" onclick={show.reform(|_| true)}>{ t!("camera") }</button>
            <dialog ref={dialog} class="picker camera" aria-label={t!("camera")} closedby="any" onclose={show.reform(|_| false)}>
                <header><h2>{ t!("camera") }</h2><button onclick={show.reform(|_| false)}>{ t!("close") }</button></header>
                if let Some(Err(cause)) = &feed { <p class="refusal" role="alert">{ t!("error-camera", cause = cause) }</p> }
                <video ref={video} autoplay=true playsinline=true hidden={!matches!(feed, Some(Ok(_)))} />
                <button class="primary" disabled={!matches!(feed, Some(Ok(_)))} {onclick}>{ t!("camera-take") }</button>
            </dialog>
        </>
    }
}
