catalogue! {
    routines => "Routines", "루틴";
    routine => "Routine", "루틴";
    new_routine => "New routine", "새 루틴";
    make_a_routine => "Make this a routine", "루틴으로 만들기";
    suggested => "Suggested", "추천";
    routine_sentence => "Say it: weekdays at 7pm, sum up the day", "말로 쓰기: 매주 월요일 아침 8시에 한 주 계획 세워 줘";
    fill_in => "Fill in", "채우기";
    no_schedule_found => "No schedule was found in that. Write one below.", "문장에서 일정을 찾지 못했어요. 아래에 직접 적어 주세요.";
    time_is_guessed => "It names no exact time, so check the one below.", "정확한 시각이 없어서 임의로 정했어요. 아래에서 확인하세요.";
    schedule => "Schedule (minute hour day month weekday)", "일정 (분 시 일 월 요일)";
    time_zone => "Time zone", "시간대";
    next_runs(times) => "Next: {times}", "다음 실행: {times}";
    schedule_zone(zone) => "scheduled in {zone}", "{zone} 기준 일정";
    prompt => "What to do", "시킬 일";
    usual_agent => "Usual", "봇의 기본값";
    run_now => "Run now", "지금 실행";
    pause => "Pause", "일시 정지";
    resume => "Resume", "다시 시작";
    confirm => "Confirm", "확인";
    history => "History", "실행 기록";
    paused => "Paused", "일시 정지됨";
    unconfirmed => "Confirm it", "확인 필요";
    routine_waits => "A routine waits for your confirmation.", "확인을 기다리는 루틴이 있어요.";
    routine_waits_help => "This routine appeared or gained rights in the file. It does not run until you confirm it.",
        "파일에서 새로 생겼거나 권한이 넓어진 루틴이에요. 확인하기 전에는 실행되지 않아요.";
    routine_failing => "A routine failed three times in a row, and is paused.", "루틴이 세 번 연속 실패해서 일시 정지했어요.";
    run_failed => "Failed", "실패";
    run_stopped => "Stopped", "중지됨";
    run_missed => "Missed", "놓침";
    run_overlapped => "Skipped: the last run had not ended", "건너뜀: 이전 실행이 끝나지 않았어요";
    run_too_often => "Skipped: the day's limit of runs", "건너뜀: 하루 실행 한도";

    starter_inbox => "Morning Inbox triage", "아침 Inbox 정리";
    starter_inbox_prompt => "Look at the Inbox. If anything is there, propose where each item goes.",
        "Inbox를 보고, 들어온 것이 있으면 각 항목을 어디로 옮길지 제안해 주세요.";
    starter_todos => "To-do reminder", "할 일 알림";
    starter_todos_prompt => "Read the open to-dos, and remind me of the few that matter today.", "남은 할 일을 읽고 오늘 중요한 것 몇 가지만 알려 주세요.";
    starter_review => "Weekly review", "주간 리뷰";
    starter_review_prompt => "Sum up what changed this week, what is stuck, and what could be archived.",
        "이번 주에 바뀐 것, 막혀 있는 것, 보관해도 될 것을 정리해 주세요.";
}
