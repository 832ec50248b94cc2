//! Functions for drawing views. In the browser they are `Math`'s, since Rust's would add 4 KB to the small viewer.

pub fn sin_cos(radians: f32) -> (f32, f32) {
    if cfg!(target_arch = "wasm32") {
        (js_sys::Math::sin(radians.into()) as f32, js_sys::Math::cos(radians.into()) as f32)
    } else {
        radians.sin_cos()
    }
}

pub fn atan2(y: f32, x: f32) -> f32 {
    if cfg!(target_arch = "wasm32") { js_sys::Math::atan2(y.into(), x.into()) as f32 } else { y.atan2(x) }
}

pub fn power(base: f32, exponent: f32) -> f32 {
    if cfg!(target_arch = "wasm32") {
        js_sys::Math::pow(base.into(), exponent.into()) as f32
    } else {
        base.powf(exponent)
    }
}
