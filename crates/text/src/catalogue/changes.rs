catalogue! {
    one_file_changed => "1 file changed", "파일 1개 변경";
    files_changed(count) => "{count} files changed", "파일 {count}개 변경";
    changes_not_recorded => "This turn's changes were not recorded", "이번 턴의 변경을 기록하지 못했어요";
    count_unsure(count) => "{count} may be someone else's, and will not be undone with the turn.",
        "{count}개는 다른 사람이나 세션이 바꿨을 수 있어 되돌리기에서 빠져요.";
    count_uncovered(count) => "{count} cannot be undone: no copy was kept.", "{count}개는 사본이 없어 되돌릴 수 없어요.";
    review_changes => "Review", "검토";
    changes_title => "Changes", "변경 내용";
    undo_turn => "Undo the turn", "이 턴 되돌리기";
    redo_changes => "Redo", "다시 적용";
    redo_turn => "Redo the turn", "이 턴 다시 적용";
    was_created => "new", "새 파일";
    was_deleted => "deleted", "삭제";
    was_renamed(from) => "was {from}", "이전 위치 {from}";
    unsure => "maybe not the bot", "봇이 아닐 수 있음";
    uncovered => "no copy", "사본 없음";
    uncovered_help => "No copy is kept of dependency folders, .git, very large or online-only files, or what lies outside the vault and the bot's checkout.",
        "의존성 폴더, .git, 아주 크거나 온라인 전용인 파일, 볼트와 봇의 저장소 밖에 있는 파일은 사본을 보관하지 않아요.";
    later_edit_kept => "later edit kept", "이후 수정 유지";
    tap_to_quote => "Choose a line to quote it in your reply.", "줄을 누르면 답장에 인용해요.";
    quote_line => "Quote in reply", "답장에 인용";
    not_text_sizes(before, after) => "Not text: {before} → {after}", "텍스트가 아니에요: {before} → {after}";
    mode_changed(before, after) => "Permissions: {before} → {after}", "권한: {before} → {after}";
    same_text => "The text is the same.", "내용은 같아요.";
    lines_omitted(count) => "{count} more changed lines are not shown.", "바뀐 줄 {count}개는 표시하지 않았어요.";
    left_by_undo(count) => "{count} changed since, and left as it is", "{count}개는 그 뒤에 바뀌어서 그대로 뒀어요";
    kept_as_it_is(path) => "{path} has changed since, and was left as it is.", "{path} 파일은 그 뒤에 바뀌어서 그대로 뒀어요.";
    kept_beside(path) => "A later edit was in the way, so that version is beside it as {path}.",
        "그 뒤의 수정과 겹쳐서 해당 버전을 {path} 파일로 옆에 뒀어요.";
    more_of_them(count) => "And {count} more.", "외 {count}건.";
    no_longer_kept => "That version is no longer kept.", "그 버전은 보관 기간이 지났어요.";
    no_copy(path) => "No copy can be kept of {path} as it is now, so it was not replaced.",
        "지금의 {path} 파일은 사본을 보관할 수 없어서 바꾸지 않았어요.";
    nothing_to_undo => "The last turn has nothing to undo or redo.", "마지막 턴에는 되돌리거나 다시 적용할 것이 없어요.";

    file_history => "Version history", "버전 기록";
    no_versions => "It has not changed since Folder Bot began to keep versions.", "버전을 보관하기 시작한 뒤로 바뀐 적이 없어요.";
    current_version => "current", "현재";
    oldest_version => "The oldest kept", "가장 오래된 버전";
    restoring_changes => "Restoring it would change this:", "복원하면 이렇게 바뀌어요:";
    version_restored => "Restored. What it replaced is in the history.", "복원했어요. 직전 내용은 버전 기록에 있어요.";

    fork_session => "Fork this session", "세션 분기";
    edit_and_go_on => "Edit and go on from here", "고쳐서 여기부터 다시";
    rewind_help => "This goes on in a new session. The present one stays as it is.", "새 세션에서 이어져요. 지금 세션은 그대로 남아요.";
    files_too => "Also undo the changes to files from this message on", "이 메시지부터 바뀐 파일도 되돌리기";
    note_forked => "Forked from another session here", "여기서 다른 세션으로부터 갈라졌어요";

    help_changes => "List what a session's last turn changed", "세션의 마지막 턴이 바꾼 파일을 봅니다";
    help_undo => "Undo a session's last turn", "세션의 마지막 턴을 되돌립니다";
    help_undo_file => "Only this file, as `changes` names it", "이 파일만. 경로는 `changes`에 나온 대로";
    help_redo => "Apply again what was undone", "되돌린 것을 다시 적용합니다";
}
