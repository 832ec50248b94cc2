//! The job that generates a reply for the chat page.

use std::rc::Rc;

use super::budget::ExtraMemory;
use super::pause::TaskPause;
use super::{Engine, Outbox};
use crate::base::error::Result;
use crate::data::chat::ChatUpdate;
use crate::experiments::encode;
use crate::ml::backend::Pause;
use crate::ml::inference::Run;
use crate::protocol::{Bytes, GenerateOptions, Reply};

impl Engine {
    /// Sends the prompt at once, and then the whole transcript again with each token of the reply. It goes on from
    /// as much of the reply as the run already has.
    pub(super) async fn chat(&self, run: &Rc<Run>, options: GenerateOptions, outbox: &Outbox) -> Result<Reply> {
        options.sampling.check_top_p()?;
        let mut update = ChatUpdate::default();
        let mut send = |weights| {
            run.update_transcript(&mut update.transcript);
            update.weights = weights;
            outbox.send(Reply::Encoded {
                backend: run.model().info().backend,
                result: Bytes(encode(&update)[..].into()),
            });
        };
        let kept = run.keep_generated(options.tokens);
        send(None);
        if kept == 0 && options.tokens > 0 {
            run.forward_image(&|done, total| outbox.send(Reply::BackboneProgress { done, total })).await?;
        }
        for index in kept..options.tokens {
            self.budget.admit_work(run, ExtraMemory::Nothing)?;
            let Some(mut generated) = run.generate_token(index, options.sampling).await? else { break };
            send(generated.rows.pop().map(|(_, rows)| rows));
            TaskPause.pause().await;
        }
        Ok(Reply::Finished {})
    }
}
