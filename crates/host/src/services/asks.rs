use crate::Host;
use async_trait::async_trait;
use protocol::{Ask, AskId, Asks, BotId, CommandId, Grant, Reply, Verdict};
use text::Lang;

#[async_trait]
impl Asks for Host {
    async fn asks(&self) -> Reply<Vec<Ask>> {
        self.engine.run(|core| Ok(core.asks())).await
    }

    async fn answer(&self, id: CommandId, ask: AskId, verdict: Verdict, lang: Lang) -> Reply<()> {
        self.engine.run(move |core| core.answer(&id, &ask, verdict, lang)).await
    }

    async fn withdraw_grant(&self, bot: BotId, grant: Grant) -> Reply<()> {
        self.engine.run(move |core| core.withdraw_grant(&bot, &grant)).await
    }
}
