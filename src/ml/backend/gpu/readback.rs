//! Reads a buffer back from the GPU.

use futures::channel::oneshot::{Receiver, channel};
use wgpu::BufferAsyncError;

use super::buffers::PooledBuffer;
use super::connection::Connection;
use super::monitor::Failure;

type MapResult = Result<(), BufferAsyncError>;

/// Asks at once for a `MAP_READ` buffer whose commands have been submitted. The future gives its numbers.
pub fn read(connection: &Connection, staging: PooledBuffer) -> impl Future<Output = Result<Vec<f32>, Failure>> + use<> {
    let (sender, receiver) = channel();
    staging.buffer.map_async(wgpu::MapMode::Read, .., |result| drop(sender.send(result)));
    let mapped = wait_for_map(connection, receiver);
    async move {
        mapped.await?.map_err(Failure::reported)?;
        let bytes = staging.buffer.get_mapped_range(..).map_err(Failure::reported)?;
        Ok(bytemuck::pod_collect_to_vec(&bytes[..]))
    }
}

#[cfg(not(target_arch = "wasm32"))]
fn wait_for_map(
    connection: &Connection,
    receiver: Receiver<MapResult>,
) -> impl Future<Output = Result<MapResult, Failure>> + use<> {
    let device = connection.device.clone();
    async move {
        device.poll(wgpu::PollType::wait_indefinitely()).map_err(Failure::reported)?;
        receiver.await.map_err(Failure::reported)
    }
}

/// Firefox looks for finished work only every 100 ms, or when something is submitted (Mozilla bug 1870699). So this
/// keeps submitting nothing, less and less often, until the buffer is mapped.
#[cfg(target_arch = "wasm32")]
fn wait_for_map(
    connection: &Connection,
    mut receiver: Receiver<MapResult>,
) -> impl Future<Output = Result<MapResult, Failure>> + use<> {
    use futures::future::{Either, select};
    use gloo_timers::future::TimeoutFuture;

    let queue = connection.queue.clone();
    async move {
        let mut waited_milliseconds = 0;
        loop {
            let delay = 1 + waited_milliseconds / 4;
            if let Either::Left((mapped, _)) = select(&mut receiver, TimeoutFuture::new(delay)).await {
                return mapped.map_err(Failure::reported);
            }
            waited_milliseconds += delay;
            queue.submit([]);
        }
    }
}
