package io.tutti.internal.tools;

import io.tutti.error.MpiException;
import io.tutti.internal.runtime.settings.Setting;
import io.tutti.internal.runtime.settings.Settings;
import javax.management.Attribute;
import javax.management.AttributeNotFoundException;
import javax.management.InvalidAttributeValueException;
import javax.management.MBeanAttributeInfo;

/** The control variables, as text. */
final class SettingsBean extends Bean {
    private final Settings settings;

    SettingsBean(Settings settings) {
        super(
                "The settings of a rank.",
                Settings.ALL.stream()
                        .map(setting -> new MBeanAttributeInfo(
                                setting.name(),
                                String.class.getName(),
                                setting.description(),
                                true,
                                setting.scope() != Setting.Scope.READ_ONLY,
                                false)));
        this.settings = settings;
    }

    @Override
    Object read(String name) {
        return settings.value(Settings.named(name)).text();
    }

    @Override
    public void setAttribute(Attribute attribute) throws AttributeNotFoundException, InvalidAttributeValueException {
        super.setAttribute(attribute);
        if (attribute.getValue() == null) {
            throw new InvalidAttributeValueException(attribute.getName() + " cannot be null");
        }
        try {
            settings.write(
                    Settings.named(attribute.getName()), attribute.getValue().toString());
        } catch (MpiException e) {
            throw new InvalidAttributeValueException(e.getMessage());
        }
    }
}
