package dev.berth.engine.core.json;

public record JsonString(String value) implements Json {

    @Override
    public String toString() {
        return JsonText.compact(this);
    }
}
