package io.tutti;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Arguments;
import io.tutti.internal.runtime.settings.EnumNames;
import io.tutti.internal.runtime.settings.Setting;
import io.tutti.internal.runtime.settings.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** One setting of one rank. {@link Tools} finds them. */
public final class ControlVariable {

    /** What its values are. */
    public enum Type {
        /** See {@link #readBoolean}. */
        BOOLEAN,
        /** A size such as {@code 64MiB}: see {@link #readBytes}. */
        BYTES,
        /** A time such as {@code 90s}: see {@link #readDuration}. */
        DURATION,
        /** One of the {@link #choices}. */
        ENUMERATION,
        /** Any other text. */
        TEXT
    }

    /** Whether it can be written once the rank has started, and who else must do so. */
    public enum Scope {
        /** It has the same value in every run. */
        CONSTANT,
        /** It is set before the rank starts. */
        READ_ONLY,
        /** One rank may write it by itself. */
        LOCAL,
        /** The ranks of a group write values that suit each other. */
        GROUP,
        /** The ranks of a group write the same value. */
        GROUP_EQUAL,
        /** All ranks write values that suit each other. */
        ALL,
        /** All ranks write the same value. */
        ALL_EQUAL
    }

    private final Setting<?> setting;
    private final Settings settings;

    ControlVariable(Setting<?> setting, Settings settings) {
        this.setting = setting;
        this.settings = settings;
    }

    /** Returns the name, in lower case with dashes. */
    public String name() {
        return setting.name();
    }

    /** Returns what it does. */
    public String description() {
        return setting.description();
    }

    /** Returns what its values are. */
    public Type type() {
        return Type.valueOf(setting.type().kind().name());
    }

    /** Returns the values of an enumeration; for another type, none. */
    public List<String> choices() {
        return setting.type().choices();
    }

    /** Returns the name of its {@link Tools.Category}. */
    public String category() {
        return EnumNames.of(setting.category());
    }

    /** Returns whether it can be written. */
    public Scope scope() {
        return Scope.valueOf(setting.scope().name());
    }

    /** Returns whom it is for. */
    public Tools.Verbosity verbosity() {
        return Tools.Verbosity.valueOf(setting.verbosity().name());
    }

    /** Returns the default as text, in which <code>${name}</code> stands for the value of another setting. */
    public String defaultValue() {
        return setting.fallback();
    }

    /** Returns where the value comes from, such as {@code default}, {@code TUTTI_DEADLINE} or a line of a file. */
    public String origin() {
        return settings.value(setting).origin();
    }

    /** Returns the value as it was written. That of an enumeration is one of its choices. */
    public String read() {
        String text = settings.value(setting).text();
        return type() == Type.ENUMERATION ? text.toLowerCase(Locale.ROOT) : text;
    }

    /** Returns the value of a {@link Type#BOOLEAN}. */
    public boolean readBoolean() {
        return (Boolean) read(Type.BOOLEAN);
    }

    /** Returns the value of a {@link Type#BYTES}. */
    public long readBytes() {
        return (Long) read(Type.BYTES);
    }

    /** Returns the value of a {@link Type#DURATION}. */
    public Duration readDuration() {
        return (Duration) read(Type.DURATION);
    }

    /**
     * Changes the value on this rank. If the scope forbids it or the text is not valid, it throws and nothing changes.
     */
    public void write(String text) {
        settings.write(setting, Arguments.present(text, "value"));
    }

    private Object read(Type wanted) {
        if (type() != wanted) {
            throw new MpiException(ErrorClass.TYPE, name() + " is of type " + type() + ", not " + wanted);
        }
        return settings.get(setting);
    }

    @Override
    public String toString() {
        return name() + "=" + read();
    }
}
