# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154  # bash-completion sets and reads these variables.

_rondo() {
    local cur prev words cword word choices operands=() index
    _init_completion || return
    case $prev in
    --data)
        _filedir -d
        return
        ;;
    --listen) mapfile -t COMPREPLY < <(compgen -W "any localhost" -- "$cur") && return ;;
    --port | --web-port | --https-port | --url) return ;;
    esac
    for ((index = 1; index < cword; index++)); do
        word=${words[index]}
        case $word in
        --data | --listen | --port | --web-port | --https-port | --url) ((index++)) ;;
        [!-]*) operands+=("$word") ;;
        esac
    done

    if [[ $cur == -* ]]; then
        case ${operands[*]} in
        import*) choices="--copy --port" ;;
        unimport* | "source remove"*) choices="--force --port" ;;
        migrate*) choices="--dry-run --port" ;;
        scrobble*) choices="--url --port" ;;
        source* | user* | analyze*) choices="--port" ;;
        backup*) choices="--force" ;;
        restore*) ;;
        *) choices="--listen --port --web-port --https-port --stderr --verbose --version" ;;
        esac
        choices+=" --data --help"
    else
        case ${operands[*]} in
        "")
            _filedir
            choices="check source user import unimport migrate scrobble analyze backup restore"
            ;;
        source) choices="add list ls search remove" ;;
        user) choices="add list remove password revoke" ;;
        scrobble) choices="listenbrainz lastfm stop" ;;
        "scrobble stop") choices="listenbrainz lastfm" ;;
        "source add "*) _filedir -d ;;
        check | migrate | backup* | restore*) _filedir ;;
        esac
    fi
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$choices" -- "$cur")
}
complete -F _rondo rondo
