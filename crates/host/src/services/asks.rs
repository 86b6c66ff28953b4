use crate::Host;
use async_trait::async_trait;
use protocol::{Ask, AskId, Asks, BotId, CommandId, Grant, Reply, Verdict};

#[async_trait]
impl Asks for Host {
    async fn asks(&self) -> Reply<Vec<Ask>> {
        self.engine.run(|core| Ok(core.asks())).await
    }

    async fn answer(&self, id: CommandId, ask: AskId, verdict: Verdict) -> Reply<()> {
        self.engine.run(move |core| core.answer(&id, &ask, verdict)).await
    }

    async fn withdraw_grant(&self, bot: BotId, grant: Grant) -> Reply<()> {
        self.engine.run(move |core| core.withdraw_grant(&bot, &grant)).await
    }
}
