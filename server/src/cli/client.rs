//! Calling the running host.

use super::{Complaint, lang};
use app::api::Failure;
use host::{Beacon, DataDir, Ticket};
use leptos::server_fn::ServerFn;
use serde::{Serialize, de::DeserializeOwned};

pub struct Client {
    beacon: Beacon,
    ticket: Ticket,
    agent: ureq::Agent,
}

impl Client {
    pub fn find(data: &DataDir) -> Result<Self, Complaint> {
        let beacon = data.running_host().ok_or_else(|| Complaint(lang().no_host(&data.path().display())))?;
        // The token must go to the host and nowhere else.
        let agent =
            ureq::Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false).build().into();
        Ok(Self { beacon, ticket: data.issue_ticket()?, agent })
    }

    pub fn call<F: ServerFn<Output: DeserializeOwned> + Serialize>(&self, function: F) -> Result<F::Output, Complaint> {
        let body = serde_json::to_vec(&function).map_err(std::io::Error::from)?;
        let (succeeded, reply) =
            self.post(F::PATH, &body).map_err(|error| Complaint(format!("{} ({error})", lang().unreachable())))?;
        if !succeeded {
            return Err(Complaint(Failure::from_body(reply).explain(lang())));
        }
        Ok(serde_json::from_slice(&reply).map_err(std::io::Error::from)?)
    }

    fn post(&self, path: &str, body: &[u8]) -> Result<(bool, Vec<u8>), ureq::Error> {
        let request = self.agent.post(format!("{}{path}", self.beacon.url)).content_type("application/json");
        let mut response = request
            .header("authorization", format!("Bearer {}", self.ticket.token))
            .header("accept-language", lang().tag())
            .send(body)?;
        Ok((response.status().is_success(), response.body_mut().with_config().limit(u64::MAX).read_to_vec()?))
    }
}
