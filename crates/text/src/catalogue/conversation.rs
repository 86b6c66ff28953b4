catalogue! {
    conversation => "Conversation", "대화";
    bot_greeting(path) => "This bot works in {path}. It reads the folder's instructions and files.",
        "이 봇은 {path} 폴더에서 일해요. 폴더의 지침과 파일을 읽어요.";
    orchestrator_greeting => "The orchestrator sees the whole vault. Ask it anything, or choose a folder to give it a bot of its own.",
        "오케스트레이터는 볼트 전체를 봐요. 무엇이든 물어보거나, 폴더를 골라 전담 봇을 시작하세요.";
    is_dormant => "This bot is dormant. Its history is kept.", "쉬고 있는 봇이에요. 기록은 그대로 있어요.";
    start_again => "Start", "시작";
    show_earlier => "Show earlier messages", "이전 메시지 보기";
    jump_to_latest => "Jump to latest", "최신으로 이동";
    unread => "New", "새 메시지";
    copy => "Copy", "복사";
    copied => "Copied", "복사했어요";
    cannot_copy => "This browser does not let the page copy.", "이 브라우저에서는 복사할 수 없어요.";
    ask_again => "Ask again", "다시 묻기";
    thought => "Thinking", "생각";
    tasks_done(done, total) => "Tasks · {done} of {total} done", "작업 · {total}개 중 {done}개 완료";
    subagent(title) => "Subagent: {title}", "서브에이전트: {title}";
    note_stopped => "Stopped", "중지했어요";
    note_compacted => "Earlier messages were summarised to make room", "앞의 대화를 요약해 자리를 만들었어요";
    note_restarted => "The agent no longer had this conversation, so it is given the latest messages",
        "에이전트에 이 대화가 남아 있지 않아 최근 메시지를 다시 알려 줘요";

    one_tool => "1 tool", "도구 1개";
    many_tools(count) => "{count} tools", "도구 {count}개";
    one_file => "1 file", "파일 1개";
    many_files(count) => "{count} files", "파일 {count}개";
    many_failed(count) => "{count} failed", "{count}개 실패";
    running => "running", "진행 중";
    failed => "failed", "실패";
    cut_short => "cut short", "중단됨";
    tool_read => "Read", "읽기";
    tool_edit => "Edit", "수정";
    tool_run => "Run", "실행";
    tool_search => "Search", "검색";
    tool_fetch => "Fetch", "가져오기";
    tool_other => "Tool", "도구";

    starting => "Starting", "시작하는 중";
    thinking => "Thinking", "생각하는 중";
    writing => "Writing", "쓰는 중";
    reading_files => "Reading files", "파일을 읽는 중";
    changing_files => "Changing files", "파일을 고치는 중";
    running_a_command => "Running a command", "명령을 실행하는 중";
    searching => "Searching", "찾는 중";
    reading_the_web => "Reading the web", "웹을 읽는 중";
    using_a_tool => "Using a tool", "도구를 쓰는 중";
    compacting => "Summarising earlier messages", "앞의 대화를 요약하는 중";
    subagents_at_work => "Subagents at work", "서브에이전트가 일하는 중";
    retrying => "The model is not answering; retrying", "모델이 응답하지 않아 다시 시도하는 중";
    stopping => "Stopping", "중지하는 중";
    waiting_for_you => "Waiting for you", "답을 기다리는 중";
    attempt(number) => "attempt {number}", "{number}번째";
    next_try_in(time) => "next in {time}", "{time} 뒤 재시도";
    seconds(seconds) => "{seconds} s", "{seconds}초";
    minutes_seconds(minutes, seconds) => "{minutes}m {seconds}s", "{minutes}분 {seconds}초";
    stop => "Stop", "중지";

    sending => "Sending…", "보내는 중…";
    sends_when_back => "Pending. It is sent when the host is back.", "대기 중이에요. 호스트에 연결되면 보내요.";
    not_sent(reason) => "Not sent. {reason}", "보내지 못했어요. {reason}";
    queued => "Queued", "대기 중";
    held => "Kept, not sent", "보내지 않고 보관 중";
    goes_out_at(time) => "Goes out at {time}", "{time}에 보내요";
    send_now => "Send now", "지금 보내기";
    edit => "Edit", "수정";
    edit_message => "Edit message", "메시지 수정";
    withdraw => "Withdraw", "철회";
    discard => "Discard", "버리기";

    message => "Message", "메시지";
    message_to(bot) => "Message {bot}…", "{bot}에게 메시지…";
    message_short => "Message…", "메시지…";
    composer_hint => "@ files, / commands", "@ 파일, / 명령";
    send => "Send", "보내기";
    suggestions => "Suggestions", "추천";
    attach => "Attach files", "파일 첨부";
    take_a_photo => "Take a photo", "사진 찍기";
    remove_attachment => "Remove attachment", "첨부 빼기";
    wait_for_uploads => "An attachment is still uploading.", "첨부 파일을 아직 올리는 중이에요.";
    dictate => "Dictate", "받아쓰기";
    stop_dictation => "Stop dictating", "받아쓰기 끝내기";
    dictation_failed => "Dictation heard nothing, or has no access to the microphone.", "소리를 듣지 못했거나 마이크를 쓸 수 없어요.";
    mode => "Mode", "모드";
    agent => "Agent", "에이전트";
    model => "Model", "모델";
    default_model => "Default model", "기본 모델";
    effort => "Effort", "추론 강도";
    default_effort => "Auto", "자동";
    effort_low => "Low", "낮음";
    effort_medium => "Medium", "보통";
    effort_high => "High", "높음";
    effort_extra_high => "Extra high", "매우 높음";
    effort_max => "Max", "최대";
    context_used(percent) => "Context {percent}% full", "컨텍스트 {percent}% 사용";
    compact => "Compact", "요약하기";
}
