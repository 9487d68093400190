label: TUS
name: tus
