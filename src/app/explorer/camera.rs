//! Takes a photo with the device's camera.

use std::cell::Cell;
use std::rc::Rc;

use js_sys::{Array, Promise, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::{File, HtmlDialogElement, HtmlVideoElement, MediaStream, MediaStreamConstraints, MediaStreamTrack};
use yew::prelude::*;

use crate::base::strings::excerpt;
use crate::protocol::describe;
use crate::t;
use crate::ui::hooks::{EmitSome, PtrEq, new_canvas, picked_file, use_loaded, window};

/// The camera's live video. Dropping it turns the camera off.
struct CameraFeed(MediaStream);

impl Drop for CameraFeed {
    fn drop(&mut self) {
        for track in self.0.get_tracks().iter() {
            track.unchecked_into::<MediaStreamTrack>().stop();
        }
    }
}

async fn open_camera() -> Result<PtrEq<CameraFeed>, JsValue> {
    let constraints = MediaStreamConstraints::new();
    constraints.set_video(&JsValue::TRUE);
    let request = window().navigator().media_devices()?.get_user_media_with_constraints(&constraints)?;
    Ok(PtrEq::new(CameraFeed(request.await?.unchecked_into())))
}

/// Opens the camera, or says why it cannot be opened.
///
/// The request runs in a task of its own, which goes on if this future is dropped. So a feed that is granted after the
/// dialog has closed is still received, and then turned off.
async fn open_camera_in_task() -> Option<Result<PtrEq<CameraFeed>, String>> {
    let outcome = Rc::new(Cell::new(None));
    let task_outcome = outcome.clone();
    let task = wasm_bindgen_futures::future_to_promise(async move {
        task_outcome.set(Some(open_camera().await.map_err(|cause| excerpt(&describe(&cause)))));
        Ok(JsValue::NULL)
    });
    _ = task.await;
    outcome.take()
}

/// Whether to leave the photo to the device's own camera app. A phone's is better than a dialog, and on plain HTTP
/// there is no other way.
fn prefers_camera_app() -> bool {
    let is_handheld = window().match_media("(pointer: coarse)").ok().flatten().is_some_and(|query| query.matches());
    is_handheld || !Reflect::has(&window().navigator(), &"mediaDevices".into()).unwrap_or(false)
}

/// The video's current frame as a PNG file. `None` before the first frame.
async fn snapshot(video: HtmlVideoElement) -> Option<File> {
    if video.video_width() == 0 {
        return None;
    }
    let context = new_canvas(video.video_width(), video.video_height())?;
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
    let feed = use_loaded(is_open.then_some(()), async |()| open_camera_in_task().await).flatten();
    use_effect_with((video.clone(), feed.clone().and_then(Result::ok)), |(video, feed)| {
        if let Some(video) = video.cast::<HtmlVideoElement>() {
            video.set_src_object(feed.as_ref().map(|feed| &feed.0));
        }
    });

    if prefers_camera_app() {
        return html! {
            <label class="button">
                { t!("camera") }
                <input type="file" accept="image/*" capture="environment" onchange={on_file.emit_some(picked_file)} />
            </label>
        };
    }
    let set_open = {
        let dialog = dialog.clone();
        let setter = is_open.setter();
        Callback::from(move |is_open: bool| {
            match dialog.cast::<HtmlDialogElement>() {
                Some(dialog) if is_open => _ = dialog.show_modal(),
                Some(dialog) => dialog.close(),
                None => {}
            }
            setter.set(is_open);
        })
    };
    let take_photo = {
        let video = video.clone();
        let on_file = on_file.clone();
        let set_open = set_open.clone();
        move |_| {
            let Some(video) = video.cast() else { return };
            let on_file = on_file.clone();
            let set_open = set_open.clone();
            yew::platform::spawn_local(async move {
                if let Some(file) = snapshot(video).await {
                    set_open.emit(false);
                    on_file.emit(file);
                }
            });
        }
    };
    let has_feed = matches!(feed, Some(Ok(_)));
    html! {
        <>
            <button aria-haspopup="dialog" onclick={set_open.reform(|_| true)}>{ t!("camera") }</button>
            <dialog ref={dialog} class="picker camera" aria-label={t!("camera")} closedby="any"
                onclose={set_open.reform(|_| false)}>
                <header>
                    <h2>{ t!("camera") }</h2>
                    <button onclick={set_open.reform(|_| false)}>{ t!("close") }</button>
                </header>
                if let Some(Err(cause)) = &feed {
                    <p class="refusal" role="alert">{ t!("error-camera", cause = cause) }</p>
                }
                <video ref={video} autoplay=true playsinline=true hidden={!has_feed} />
                <button class="primary" disabled={!has_feed} onclick={take_photo}>{ t!("camera-take") }</button>
            </dialog>
        </>
    }
}
