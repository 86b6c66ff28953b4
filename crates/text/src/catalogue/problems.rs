catalogue! {
    agent_missing(agent) => "{agent} is not installed on the host.", "호스트에 {agent}가 설치되어 있지 않아요.";
    logged_out(agent) => "{agent} is not logged in.", "{agent}에 로그인되어 있지 않아요.";
    crashed(agent) => "{agent} stopped unexpectedly.", "{agent}가 예기치 않게 멈췄어요.";
    hung(agent) => "{agent} did not finish starting.", "{agent}가 시작을 마치지 못했어요.";
    bad_config => "The host's config.toml cannot be read.", "호스트의 config.toml을 읽을 수 없어요.";
    folder_missing => "This bot's folder is missing from its place.", "이 봇의 폴더가 제자리에 없어요.";
    limit_reached => "Your plan's usage limit is reached.", "요금제 사용 한도에 도달했어요.";
    model_failed => "The model did not answer.", "모델이 응답하지 않았어요.";
    host_stopped => "Interrupted: the host stopped during this turn.", "작업 도중에 호스트가 멈춰서 중단됐어요.";
    fix_install(command, key) => "Install it there with “{command}”, or set command under [agents.{key}] in config.toml.",
        "호스트에서 ‘{command}’로 설치하거나, config.toml의 [agents.{key}]에 command를 적으세요.";
    fix_login(command) => "Run “{command}” on the host, then try again.", "호스트에서 ‘{command}’을 실행한 뒤 다시 시도하세요.";
    fix_crash(command) => "Your message is kept. If it happens again, check that “{command}” runs in a terminal on the host.",
        "메시지는 남아 있어요. 또 그러면 호스트 터미널에서 ‘{command}’ 명령이 실행되는지 확인하세요.";
    fix_config => "Correct it, then try again.", "파일을 고친 뒤 다시 시도하세요.";
    fix_folder => "If it was moved within the vault, the bot follows it. Otherwise put it back, or mount the vault.",
        "볼트 안에서 옮겼다면 봇이 따라가요. 아니라면 폴더를 되돌려 놓거나 볼트를 연결하세요.";
    over_limit(key) => "It was working unattended, and was stopped at its limit ({key}).", "지켜보는 사람 없이 일하다가 한도({key})에 닿아 멈췄어요.";
    fix_limit => "Let it go on, or raise that limit in config.toml.", "이어서 하게 하거나 config.toml에서 그 한도를 올리세요.";
    fix_repo => "Correct repo in the folder's .bot.yml.", "폴더의 .bot.yml에서 repo를 고치세요.";
    nothing_lost => "The conversation so far is kept.", "지금까지의 대화는 남아 있어요.";
    in_doubt => "The agent may not have read your last message.", "에이전트가 마지막 메시지를 읽지 못했을 수 있어요.";
    resets_at(time) => "It resets at {time}.", "{time}에 초기화돼요.";
    try_again => "Try again", "다시 시도";
    send_again => "Send again", "다시 보내기";
    go_on => "Continue", "이어서 하기";
    go_on_then => "Continue then", "그때 이어서 하기";
    continue_message => "Continue where you left off.", "하던 일을 이어서 해 주세요.";
}
