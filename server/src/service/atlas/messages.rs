//! Taking in the messages of Atlas's hooks.

use std::sync::Arc;

use catchment_atlas::{
    Code, Envelope, Error, MAX_MESSAGE_BYTES, Message, Need, Part, read_envelopes,
};
use catchment_model::Name;
use jiff::Timestamp;
use tokio::task::block_in_place;

use super::Result;
use crate::api::Account;
use crate::service::Service;
use crate::store::atlas;

/// How long the parts of a message wait for the rest, in microseconds.
const PART_LIFE: i64 = 3_600_000_000;

impl Service {
    /// A message that is refused does not hold back the others. Each may be sent again.
    pub async fn atlas_messages(&self, caller: &Account, body: &[u8]) -> Result<()> {
        let (mut messages, mut refusals, mut joined) = (Vec::new(), Vec::new(), Vec::new());
        for (at, envelope) in block_in_place(|| read_envelopes(body))?
            .into_iter()
            .enumerate()
        {
            let message = match envelope {
                Ok(Envelope::Whole(message)) => Ok(Some(message)),
                Ok(Envelope::Part(part)) => self.join(caller, part, &mut joined).await,
                Err(error) => Err(error),
            };
            match message {
                Ok(message) => messages.extend(message.map(|message| (at, message))),
                Err(error) => refusals.push((at, retryable(error)?)),
            }
        }
        let messages = Arc::new(messages);
        // Together if they can be, and else each half apart, in order.
        let mut waiting = Vec::from_iter((!messages.is_empty()).then_some(0..messages.len()));
        while let Some(range) = waiting.pop() {
            let (all, chosen) = (messages.clone(), range.clone());
            let apply = move |view: &mut catchment_atlas::View| {
                all[chosen.clone()]
                    .iter()
                    .try_for_each(|one| view.apply_message(one.1.clone()))
            };
            match self
                .in_view(caller, Need::Report, apply)
                .await
                .map_err(retryable)
            {
                Ok(()) => {}
                Err(fault) if range.len() == 1 => refusals.push((messages[range.start].0, fault?)),
                Err(fault) => {
                    let middle = fault.map(|_| range.start + range.len() / 2)?;
                    waiting.extend([middle..range.end, range.start..middle]);
                }
            }
        }
        if !joined.is_empty() {
            let mut db = self.store.begin().await?;
            atlas::remove_parts(&mut db, &joined).await?;
            db.commit().await?;
        }
        match refusals.iter().min_by_key(|refusal| refusal.0) {
            None => Ok(()),
            Some((at, first)) => Err(first.code.because(format!(
                "{} of the messages were refused, and the others taken. Message {}: {first}",
                refusals.len(),
                at + 1
            ))),
        }
    }

    /// The whole message, once this is the last part to arrive. They may come to different replicas.
    async fn join(
        &self,
        caller: &Account,
        part: Part,
        joined: &mut Vec<Name>,
    ) -> Result<Option<Message>> {
        let (id, now) = (
            format!("{}/{}", caller.name, part.id),
            Timestamp::now().as_microsecond(),
        );
        let mut db = self.store.begin().await?;
        let bytes =
            atlas::add_part(&mut db, &id, (part.index, &part.text), now, now - PART_LIFE).await?;
        if bytes > MAX_MESSAGE_BYTES as i64 {
            return Err(Code::TOO_LARGE.because(format!(
                "a message may hold {} MiB",
                MAX_MESSAGE_BYTES >> 20
            )));
        }
        db.commit().await?;
        let mut db = self.store.read();
        if atlas::count_parts(&mut db, &id).await? < part.count {
            return Ok(None);
        }
        let parts = atlas::parts(&mut db, &id).await?;
        joined.push(id.into());
        block_in_place(|| Message::join(&parts, part.is_compressed)).map(Some)
    }
}

/// A fault of ours fails the whole request, so that the hook sends it again.
fn retryable(error: Error) -> Result<Error> {
    if error.code.status() >= 500 {
        Err(error)
    } else {
        Ok(error)
    }
}
